import { Brain, ChevronRight } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { isStepPauseReason } from '../../domain/message.ts';
import type { AgentText } from '../../domain/timeline.ts';
import { type Conversation, useConversation } from '../../hooks/use-conversation.ts';
import { Markdown } from '../../ui/markdown/markdown.tsx';
import { FailureNotice, isExplainedEnd } from '../plans/failure-notice.tsx';

const FOOTNOTES = new Map<string | undefined, string>([
  ['length', 'The answer was cut off at the model’s length limit.'],
  ['content_filter', 'The provider’s content filter ended this answer.'],
]);

interface Props {
  store: Conversation;
  row: AgentText;
}

/** The only component that a text chunk renders. */
function Text({ store, row }: Props): ReactElement {
  const text = useConversation(store, ({ liveText }) => row.text ?? liveText);
  return <Markdown text={text} streaming={row.text === undefined} />;
}

export function Answer({ store, row }: Props): ReactElement {
  const { source, isInterim, isPartial, finishReason, text } = row;
  const isAside = isInterim && !isStepPauseReason(finishReason);
  const footnote = FOOTNOTES.get(finishReason);
  return (
    <div data-testid="message" data-role="assistant" data-state={source} className={isAside ? 'text-muted' : undefined}>
      <span className="sr-only select-none">Agent: </span>
      {isPartial && (
        <p className="pb-1 text-muted text-xs">
          Joined mid-answer. The start may be missing until the answer is stored.
        </p>
      )}
      {isExplainedEnd(finishReason) ? (
        <FailureNotice reason={finishReason} text={text ?? ''} />
      ) : (
        <div data-testid="message-text">
          <Text store={store} row={row} />
        </div>
      )}
      {footnote && <p className="pt-1 text-warn text-xs">{footnote}</p>}
    </div>
  );
}

export function Thought({ store, row }: Props): ReactElement {
  const [isOpen, setOpen] = useState(false);
  return (
    <div data-testid="reasoning" className="text-muted text-sm">
      <button
        type="button"
        aria-expanded={isOpen}
        className="flex min-h-6 items-center gap-1.5 hover:text-ink"
        onClick={() => setOpen(!isOpen)}
      >
        <Brain size={14} />
        {row.text === undefined ? 'Reasoning…' : 'Reasoning'}
        <ChevronRight size={14} className={isOpen ? 'rotate-90' : ''} />
      </button>
      {isOpen && (
        <div className="mt-1 ml-1.5 border-l pl-3.5">
          <Text store={store} row={row} />
        </div>
      )}
    </div>
  );
}
