import { lazy, type ReactElement, Suspense } from 'react';
import { Redirect, useLocation } from 'wouter';
import { ApprovalsPage } from '../features/approvals/approvals-page.tsx';
import { Loading } from '../ui/empty-state.tsx';
import { ErrorBoundary } from '../ui/error-boundary.tsx';

const ChatsPage = lazy(() => import('../features/conversations/chats-page.tsx'));
const DecisionsPage = lazy(() => import('../features/decisions/decisions-page.tsx'));
const TestChatPage = lazy(() => import('../features/test-chat/test-chat-page.tsx'));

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
  return SECTIONS.get(useLocation()[0].split('/')[1]);
}

const PAGES = { approvals: ApprovalsPage, chats: ChatsPage, decisions: DecisionsPage, test: TestChatPage };

/** One page for each section, which reads the rest of the address itself and so stays mounted as it changes. */
export function Routes(): ReactElement {
  const section = useSection();
  if (!section) return <Redirect to="/approvals" replace />;
  const Page = PAGES[section];
  return (
    <ErrorBoundary key={section} what="This page">
      <Suspense fallback={<Loading what="the page" />}>
        <Page />
      </Suspense>
    </ErrorBoundary>
  );
}
