import { type ComponentProps, type ReactElement, useSyncExternalStore } from 'react';

// Routes live in the hash, so the static files work under any path, and a link is a plain anchor.

function subscribe(onChange: () => void): () => void {
  window.addEventListener('hashchange', onChange);
  return () => window.removeEventListener('hashchange', onChange);
}

const splitRoute = (hash: string): string[] => hash.replace(/^#\/?|\?.*/g, '').split('/');

export const currentRoute = (): string[] => splitRoute(location.hash);

/** The segments of the address: `['chat', 'chat-1']` for `#/chat/chat-1`. */
export function useRoute(): string[] {
  return splitRoute(useSyncExternalStore(subscribe, () => location.hash));
}

export function navigate(route: string, { replace = false } = {}): void {
  history[replace ? 'replaceState' : 'pushState'](null, '', `#${route}`);
  window.dispatchEvent(new HashChangeEvent('hashchange'));
}

export function Link({ href, ...props }: ComponentProps<'a'> & { href: string }): ReactElement {
  return <a href={`#${href}`} {...props} />;
}
