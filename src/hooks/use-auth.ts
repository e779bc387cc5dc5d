import { createContext, use } from 'react';
import { useStore } from 'zustand';
import type { User } from '../domain/conversation.ts';
import type { ConsoleConfig } from '../raisin/config.ts';
import type { Login } from '../raisin/login.ts';
import type { Session } from '../store/session.ts';

export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  const session = use(SessionContext);
  if (!session) throw new Error('No session has been provided.');
  return session;
}

export interface Auth {
  user: User | undefined;
  /** The email of a user whose session the server ended. */
  expiredFor: string | undefined;
  config: ConsoleConfig;
  signIn(login: Login): Promise<void>;
  signOut(): void;
  /** Drafts and unsent messages, which signing out deletes. */
  countUnsent(): number;
}

export function useAuth(): Auth {
  const session = useSession();
  const user = useStore(session.state, (state) => state.user);
  const expiredFor = useStore(session.state, (state) => state.expiredFor);
  return {
    user,
    expiredFor,
    config: session.config,
    signIn: (login) => session.signIn(login),
    signOut: () => session.signOut(),
    countUnsent: () =>
      user ? ['draft', 'unsent'].flatMap((kind) => session.dataOf(user).within(kind).keys()).length : 0,
  };
}
