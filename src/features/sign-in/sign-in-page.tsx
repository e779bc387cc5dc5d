import { type ReactElement, type SubmitEvent, useState } from 'react';
import { type Auth, useAuth } from '../../hooks/use-auth.ts';
import { Button } from '../../ui/button.tsx';
import { FIELD, Labelled } from '../../ui/fields.tsx';
import { Notice } from '../../ui/notice.tsx';

export function SignInPage(): ReactElement {
  const { config, expiredFor, signIn } = useAuth();
  const { demoLogin, registration } = config.capabilities;
  const [isRegistering, setRegistering] = useState(false);
  const [attempt, setAttempt] = useState<{ isBusy?: boolean; problem?: string }>({});

  const logIn: Auth['signIn'] = async (login) => {
    setAttempt({ isBusy: true });
    await signIn(login).catch((error: Error) => setAttempt({ problem: error.message }));
  };
  const submit = (event: SubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const displayName = isRegistering ? String(form.get('name')).trim() : undefined;
    void logIn({ email: String(form.get('email')).trim(), password: String(form.get('password')), displayName });
  };

  return (
    <main className="flex min-h-dvh p-4">
      <div className="m-auto w-full max-w-sm space-y-5">
        <div className="flex flex-col items-center gap-2 text-center">
          <img src="./icon.svg" alt="" width={44} height={44} />
          <h1 className="font-semibold text-xl">Countersign</h1>
          <p className="text-muted">See what your agents plan to do, and decide.</p>
        </div>
        <form onSubmit={submit} className="grid gap-4 rounded-xl border bg-surface p-5 shadow-xs">
          {expiredFor && !attempt.problem && (
            <Notice tone="warn" isAlert>
              Your session has ended. Sign in again; your drafts are kept.
            </Notice>
          )}
          {demoLogin && (
            <div className="grid gap-4">
              <Button variant="primary" disabled={attempt.isBusy} onClick={() => logIn(demoLogin)}>
                Try the demo
              </Button>
              <p className="flex items-center gap-3 text-muted text-xs before:flex-1 before:border-line before:border-t after:flex-1 after:border-line after:border-t">
                or use an account
              </p>
            </div>
          )}
          {isRegistering && (
            <Labelled label="Name">
              <input name="name" required autoComplete="name" className={FIELD} />
            </Labelled>
          )}
          <Labelled label="Email">
            <input
              name="email"
              type="email"
              required
              autoComplete="username"
              defaultValue={expiredFor}
              className={FIELD}
            />
          </Labelled>
          <Labelled label="Password">
            <input
              name="password"
              type="password"
              required
              autoComplete={isRegistering ? 'new-password' : 'current-password'}
              className={FIELD}
            />
          </Labelled>
          {attempt.problem && (
            <Notice tone="bad" isAlert>
              {attempt.problem}
            </Notice>
          )}
          <Button type="submit" variant={demoLogin ? 'secondary' : 'primary'} disabled={attempt.isBusy}>
            {isRegistering ? 'Create account' : 'Sign in'}
          </Button>
          {registration && (
            <Button variant="quiet" isSmall onClick={() => setRegistering(!isRegistering)}>
              {isRegistering ? 'I have an account' : 'I need an account'}
            </Button>
          )}
        </form>
        <p className="wrap-anywhere text-center text-muted text-xs">
          Repository {config.repository} at {config.server}
        </p>
      </div>
    </main>
  );
}
