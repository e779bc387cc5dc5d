import { Archive, ArchiveRestore } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { useWorkActions } from '../../hooks/use-work-actions.ts';
import { toast, toastFailure } from '../../ui/announcer.tsx';
import { ActionButton } from '../plans/action-button.tsx';

interface DismissButtonProps {
  item: { key: string; conversationPath: string; isDismissed: boolean };
  isSmall?: boolean;
}

/** Takes an item out of the queue, on every device. The agent is not told. */
export function DismissButton({
  item: { key, conversationPath, isDismissed },
  isSmall,
}: DismissButtonProps): ReactElement {
  const { setDismissed } = useWorkActions();
  const [isBusy, setBusy] = useState(false);
  const restore = (): Promise<void> =>
    setDismissed(conversationPath, key, false).catch(toastFailure('Could not restore it.'));
  const dismiss = async (): Promise<boolean> => {
    await setDismissed(conversationPath, key, true);
    toast('Dismissed from the queue.', { label: 'Undo', run: restore });
    return true;
  };
  const toggle = async (): Promise<boolean> => {
    setBusy(true);
    const wasDismissed = await (isDismissed ? restore() : dismiss().catch(toastFailure('Could not dismiss it.')));
    setBusy(false);
    return wasDismissed === true;
  };
  return (
    <ActionButton
      variant={isSmall ? 'quiet' : 'secondary'}
      isSmall={isSmall}
      icon={isDismissed ? ArchiveRestore : Archive}
      disabled={isBusy}
      onAct={toggle}
    >
      {isDismissed ? 'Restore to the queue' : 'Dismiss'}
    </ActionButton>
  );
}
