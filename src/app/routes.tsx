import { type ReactElement, useEffect } from 'react';
import { Loading } from '../ui/empty-state.tsx';
import { ErrorBoundary } from '../ui/error-boundary.tsx';
import { lazy } from '../ui/lazy.tsx';
import { navigate, useRoute } from '../ui/router.tsx';

const loading = <Loading what="the page" />;
const ApprovalsPage = lazy(
  async () => (await import('../features/approvals/approvals-page.tsx')).ApprovalsPage,
  loading,
);
const ChatsPage = lazy(async () => (await import('../features/conversations/chats-page.tsx')).ChatsPage, loading);
const DecisionsPage = lazy(
  async () => (await import('../features/decisions/decisions-page.tsx')).DecisionsPage,
  loading,
);
const TestChatPage = lazy(async () => (await import('../features/test-chat/test-chat-page.tsx')).TestChatPage, loading);

export type Section = 'approvals' | 'chats' | 'decisions' | 'test';

const SECTIONS = new Map<string | undefined, Section>([
  ['approvals', 'approvals'],
  ['chats', 'chats'],
  ['chat', 'chats'],
  ['new', 'chats'],
  ['message', 'chats'],
  ['decisions', 'decisions'],
  ['test', 'test'],
]);

export function useSection(): Section | undefined {
  return SECTIONS.get(useRoute()[0]);
}

const PAGES = { approvals: ApprovalsPage, chats: ChatsPage, decisions: DecisionsPage, test: TestChatPage };

/** Starts loading a page before it is shown. If that fails, showing it says so. */
export function preloadRoute([first]: string[]): void {
  PAGES[SECTIONS.get(first) ?? 'approvals'].preload().catch(() => undefined);
}

/** One page for each section, which reads the rest of the address itself and so stays mounted as it changes. */
export function Routes(): ReactElement {
  const section = useSection();
  useEffect(() => {
    if (!section) navigate('/approvals', { replace: true });
  });
  const Page = PAGES[section ?? 'approvals'];
  return (
    <ErrorBoundary key={section ?? 'approvals'} what="This page">
      <Page />
    </ErrorBoundary>
  );
}
