import { Pencil, Trash2 } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import type { ConversationListItem } from '../../domain/conversation.ts';
import { IconButton } from '../../ui/button.tsx';
import { useFirstPaint } from '../../ui/first-paint.ts';
import { lazy } from '../../ui/lazy.tsx';

const RenameDialog = lazy(async () => (await import('./conversation-dialogs.tsx')).RenameDialog);
const DeleteDialog = lazy(async () => (await import('./conversation-dialogs.tsx')).DeleteDialog);

export function ConversationMenu({ conversation }: { conversation: ConversationListItem }): ReactElement {
  const [open, setOpen] = useState<'rename' | 'delete'>();
  const hasPainted = useFirstPaint(false);
  useEffect(() => {
    // So that a dialog is there for the first key that follows the click.
    if (hasPainted) for (const dialog of [RenameDialog, DeleteDialog]) dialog.preload().catch(() => undefined);
  }, [hasPainted]);
  const close = (): void => setOpen(undefined);
  return (
    <>
      <IconButton icon={Pencil} label="Rename conversation" onClick={() => setOpen('rename')} />
      <IconButton icon={Trash2} label="Delete conversation" onClick={() => setOpen('delete')} />
      {open === 'rename' && <RenameDialog conversation={conversation} onClose={close} />}
      {open === 'delete' && <DeleteDialog conversation={conversation} onClose={close} />}
    </>
  );
}
