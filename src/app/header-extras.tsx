import { type ReactElement, useEffect, useState } from 'react';
import { useSettings } from '../hooks/use-settings.ts';
import { useKeys } from '../ui/use-keys.ts';
import { AccountMenu } from './account-menu.tsx';
import { Attention } from './attention.tsx';
import { preloadRoute } from './routes.tsx';
import { ShortcutHelp } from './shortcut-help.tsx';

/** The parts of the shell that load after the first paint. */
export function HeaderExtras(): ReactElement {
  const [{ singleKeyShortcuts }] = useSettings();
  const [isHelpOpen, setHelpOpen] = useState(false);
  useKeys(singleKeyShortcuts, {
    '?': () => setHelpOpen(true),
    '/': () => document.querySelector<HTMLElement>('main input[type=search]')?.focus(),
  });
  useEffect(() => {
    for (const section of ['approvals', 'chats']) preloadRoute([section]);
  }, []);
  return (
    <>
      <AccountMenu onShowShortcuts={() => setHelpOpen(true)} />
      {isHelpOpen && <ShortcutHelp onClose={() => setHelpOpen(false)} />}
      <Attention />
    </>
  );
}
