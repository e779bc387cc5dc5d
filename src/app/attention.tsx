import { useEffect, useRef } from 'react';
import { nodeName } from '../domain/paths.ts';
import type { QueueKind } from '../domain/queue.ts';
import { itemRoute } from '../features/approvals/item-route.ts';
import { ACTION_NOUNS, decisionStatus } from '../features/plans/wording.ts';
import { useAgentTitles } from '../hooks/use-agents.ts';
import { useConnection, useWaitingCount } from '../hooks/use-approvals.ts';
import { useArrivals } from '../hooks/use-arrivals.ts';
import { useSetbacks } from '../hooks/use-setbacks.ts';
import { useSettings } from '../hooks/use-settings.ts';
import { announce, toast } from '../ui/announcer.tsx';
import { currentRoute, navigate } from '../ui/router.tsx';
import { revealInvisible } from '../ui/visible-text/reveal-invisible.ts';

const NAME = 'Countersign';
const PLAIN_ICON = './icon.svg';

const HEADLINES: Partial<Record<QueueKind, string>> = {
  approve: 'New plan from',
  continue: 'Paused plan from',
  failed: 'Failed turn from',
};

export const canNotify = (): boolean => 'Notification' in window && Notification.permission === 'granted';

function countIcon(count: number): string {
  const text = `<text x="16" y="23" text-anchor="middle" font-family="sans-serif" font-size="20" font-weight="700" fill="#fff">${count > 9 ? '9+' : count}</text>`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="8" fill="#4640d4"/>${text}</svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

function showInTab(count: number, isStale: boolean): void {
  document.title = `${count > 0 ? `(${count}) ` : ''}${NAME}${isStale ? ' (offline)' : ''}`;
  document.querySelector('link[rel=icon]')?.setAttribute('href', count > 0 ? countIcon(count) : PLAIN_ICON);
}

/** Tells the operator about waiting work: in the tab's title and icon, to a screen reader, and on the desktop. */
export function Attention(): null {
  const count = useWaitingCount();
  const isStale = useConnection().problem !== undefined;
  const titleOf = useAgentTitles();
  const [{ notifications }] = useSettings();
  const shown = useRef(new Set<Notification>());

  useEffect(() => showInTab(count, isStale), [count, isStale]);
  useEffect(
    () => () => {
      showInTab(0, false);
      for (const notification of shown.current) notification.close();
    },
    [],
  );

  useSetbacks((item, decision) => {
    if (currentRoute().some((part) => part === item.id || part === nodeName(item.conversationPath))) return;
    const text = `${decisionStatus(decision).label}: the ${ACTION_NOUNS[decision.action]} of “${item.title.slice(0, 80)}”.`;
    toast(revealInvisible(text), { label: 'Open', run: () => navigate(itemRoute(item)) });
  });

  useArrivals(async (item, isFirstTab) => {
    if (!HEADLINES[item.kind]) return;
    const headline = revealInvisible(`${HEADLINES[item.kind]} ${titleOf(item.agentName)}`);
    const body = revealInvisible(item.title);
    announce(`${headline}: ${body}`);
    if (!notifications || !canNotify() || item.kind !== 'approve' || !(await isFirstTab())) return;
    const notification = new Notification(headline, { body, tag: item.id });
    shown.current.add(notification);
    notification.onclose = () => shown.current.delete(notification);
    notification.onclick = () => {
      window.focus();
      navigate(itemRoute(item));
      notification.close();
    };
  });
  return null;
}
