import { type ComponentProps, type ReactElement, useSyncExternalStore } from 'react';

// Routes live in the hash, so the static files work under any path, and a link is a plain anchor.

// The hash changes some time before its event. Until then every component must keep seeing the old one.
let shownHash = location.hash;
// One listener tells them all: React renders between two listeners, when a screen would see another screen's address.
const subscribers = new Set<() => void>();
window.addEventListener('hashchange', () => {
  shownHash = location.hash;
  for (const notify of subscribers) notify();
});

function subscribe(onChange: () => void): () => void {
  subscribers.add(onChange);
  return () => subscribers.delete(onChange);
}

const splitRoute = (hash: string): string[] => hash.replace(/^#\/?|\?.*/g, '').split('/');

export const currentRoute = (): string[] => splitRoute(location.hash);

/** The segments of the address: `['chat', 'chat-1']` for `#/chat/chat-1`. */
export function useRoute(): string[] {
  return splitRoute(useSyncExternalStore(subscribe, () => shownHash));
}

export function navigate(route: string, { replace = false } = {}): void {
  // A screen that adjusts its own address must not undo a link that the user has just followed.
  if (replace && location.hash !== shownHash) return;
  history[replace ? 'replaceState' : 'pushState'](null, '', `#${route}`);
  window.dispatchEvent(new HashChangeEvent('hashchange'));
}

export function Link({ href, ...props }: ComponentProps<'a'> & { href: string }): ReactElement {
  return <a href={`#${href}`} {...props} />;
}
