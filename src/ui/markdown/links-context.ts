import { createContext, use } from 'react';
import type { Links } from './lex.ts';

export const LinksContext = createContext<Links>({});

/** The message's link definitions. Only a source that could refer to one is rendered again when they change. */
export function useLinks(source: string): Links {
  return /\](?!\()/.test(source) ? use(LinksContext) : {};
}
