import { QueryClientProvider } from '@tanstack/react-query';
import { type ReactElement, useLayoutEffect, useState } from 'react';
import type { User } from '../domain/conversation.ts';
import { SessionContext, useAuth, useSession } from '../hooks/use-auth.ts';
import { DatabaseContext } from '../hooks/use-database.ts';
import { useSettings } from '../hooks/use-settings.ts';
import { Database } from '../store/database.ts';
import type { Session } from '../store/session.ts';
import { clearAnnouncements } from '../ui/announcer.tsx';
import { ErrorBoundary } from '../ui/error-boundary.tsx';
import { lazy } from '../ui/lazy.tsx';
import { navigate } from '../ui/router.tsx';
import { setClockOffset } from '../ui/time.tsx';
import { Shell } from './shell.tsx';

const SignInPage = lazy(async () => {
  // Loaded with the form: a browser remembers a failed import, so one attempt during an outage would spoil all later ones.
  const [page] = await Promise.all([import('../features/sign-in/sign-in-page.tsx'), import('../raisin/login.ts')]);
  return page.SignInPage;
});

// The address must not lead the next user to this one's conversation. It outlives only a session that expired.
let addressOwner: string | undefined;
function leaveAddress(): void {
  addressOwner = undefined;
  navigate('/approvals', { replace: true });
}

function SignedIn({ user }: { user: User }): ReactElement | null {
  const session = useSession();
  const [db, setDb] = useState<Database>();
  useLayoutEffect(() => {
    if (addressOwner && addressOwner !== user.id) leaveAddress();
    addressOwner = user.id;
    setClockOffset(session.state.getState().tokens?.clockOffsetMs ?? 0);
    const opened = new Database(session, user);
    setDb(opened);
    return () => {
      opened.close();
      clearAnnouncements();
      const { user: next, expiredFor } = session.state.getState();
      if (next !== user && !expiredFor) leaveAddress();
    };
  }, [session, user]);
  if (!db) return null;
  return (
    <DatabaseContext value={db}>
      <QueryClientProvider client={db.queries}>
        <Shell />
      </QueryClientProvider>
    </DatabaseContext>
  );
}

function Screen(): ReactElement {
  const { user } = useAuth();
  const [{ theme }] = useSettings();
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);
  return user ? <SignedIn key={user.id} user={user} /> : <SignInPage />;
}

export function App({ session }: { session: Session }): ReactElement {
  return (
    <SessionContext value={session}>
      <ErrorBoundary what="Countersign">
        <Screen />
      </ErrorBoundary>
    </SessionContext>
  );
}
