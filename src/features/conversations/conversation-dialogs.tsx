import { type ReactElement, useId, useState } from 'react';
import type { ConversationListItem } from '../../domain/conversation.ts';
import { isOpenStatus } from '../../domain/plan.ts';
import { isRunning } from '../../domain/turn.ts';
import { useWork } from '../../hooks/use-approvals.ts';
import { useConversationActions } from '../../hooks/use-conversation-list.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { FIELD, Labelled } from '../../ui/fields.tsx';
import { Notice } from '../../ui/notice.tsx';
import { navigate } from '../../ui/router.tsx';

interface DialogProps {
  conversation: ConversationListItem;
  onClose: () => void;
}

function Problem({ text }: { text: string | undefined }): ReactElement | null {
  return text ? (
    <Notice tone="bad" isAlert>
      {text}
    </Notice>
  ) : null;
}

export function RenameDialog({ conversation, onClose }: DialogProps): ReactElement {
  const actions = useConversationActions();
  const [title, setTitle] = useState(conversation.title ?? '');
  const [problem, setProblem] = useState<string>();
  const formId = useId();
  return (
    <Dialog
      title="Rename conversation"
      onClose={onClose}
      footer={
        <Button type="submit" form={formId} variant="primary" disabled={!title.trim()}>
          Rename
        </Button>
      }
    >
      <form
        id={formId}
        onSubmit={(event) => {
          event.preventDefault();
          actions
            .renameConversation(conversation.conversationPath, title.trim())
            .then(onClose, (error: Error) => setProblem(error.message));
        }}
      >
        <Labelled label="Title">
          <input
            data-autofocus
            dir="auto"
            value={title}
            className={FIELD}
            onFocus={(event) => event.target.select()}
            onChange={(event) => setTitle(event.target.value)}
          />
        </Labelled>
      </form>
      <Problem text={problem} />
    </Dialog>
  );
}

export function DeleteDialog({ conversation, onClose }: DialogProps): ReactElement {
  const actions = useConversationActions();
  const { plans, turn } = useWork(conversation.conversationPath);
  const [problem, setProblem] = useState<string>();
  const hasOpenWork =
    conversation.type === 'ai_chat' && (isRunning(turn) || plans.some((plan) => isOpenStatus(plan.status)));
  const remove = (): Promise<void> =>
    actions.deleteConversation(conversation.conversationPath).then(
      () => navigate('/chats', { replace: true }),
      (error: Error) => setProblem(error.message),
    );
  return (
    <Dialog
      title="Delete this conversation?"
      onClose={onClose}
      footer={
        <>
          <Button data-autofocus onClick={onClose}>
            Keep it
          </Button>
          <Button variant="danger" onClick={remove}>
            {hasOpenWork ? 'Delete anyway' : 'Delete'}
          </Button>
        </>
      }
    >
      {hasOpenWork && (
        <Notice tone="warn" title="It has open work">
          Deleting does not stop the agent. It carries on, its plans leave your queue, and its next message brings the
          conversation back without them.
        </Notice>
      )}
      <p>This removes your copy of its messages, and cannot be undone.</p>
      <Problem text={problem} />
    </Dialog>
  );
}
