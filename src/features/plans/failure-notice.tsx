import type { ReactElement } from 'react';
import { UNREADABLE_PLAN } from '../../domain/work.ts';
import { Notice } from '../../ui/notice.tsx';
import { VisibleText } from '../../ui/visible-text/visible-text.tsx';

const EXPLANATIONS = new Map<string | undefined, { title: string; advice: string }>([
  [
    'error',
    {
      title: 'The agent could not finish',
      advice: 'If it keeps failing, check the agent’s model and tools.',
    },
  ],
  [
    'budget_exceeded',
    {
      title: 'This conversation has used up its token budget',
      advice: 'The agent will not answer here any more. Start a new chat, or raise max_conversation_tokens.',
    },
  ],
  [
    'max_continuation_depth',
    { title: 'The agent stopped after too many tool rounds', advice: 'Send a message to let it carry on.' },
  ],
  [
    UNREADABLE_PLAN,
    { title: 'The agent’s plan cannot be read', advice: 'It cannot be approved here. Ask the agent for a new one.' },
  ],
]);

export const isExplainedEnd = (finishReason: string | undefined): boolean => EXPLANATIONS.has(finishReason);

export function FailureNotice({ reason, text }: { reason: string | undefined; text: string }): ReactElement {
  const explanation = EXPLANATIONS.get(reason);
  return (
    <Notice tone={reason === 'error' ? 'bad' : 'warn'} title={explanation?.title}>
      <p data-testid="message-text" dir="auto" className="max-h-40 overflow-y-auto whitespace-pre-wrap">
        <VisibleText text={text} />
      </p>
      <p className="text-muted">{explanation?.advice}</p>
    </Notice>
  );
}
