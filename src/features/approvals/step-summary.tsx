import type { ReactElement } from 'react';
import { stepSummaryOf } from '../../domain/timeline.ts';
import { useConversation, useConversationStore } from '../../hooks/use-conversation.ts';
import { Markdown } from '../../ui/markdown/markdown.tsx';
import { ScrollRegion } from '../../ui/scroll-region.tsx';

/** What the agent said about the step just done, where there is no room for the conversation. */
export function StepSummary({ conversationId }: { conversationId: string }): ReactElement | null {
  const summary = useConversation(useConversationStore({ id: conversationId }), ({ timeline }) =>
    stepSummaryOf(timeline),
  );
  if (!summary) return null;
  return (
    <ScrollRegion label="Summary of the last step" className="max-h-[25dvh] rounded-lg bg-sunken px-3 py-2 text-sm">
      <Markdown text={summary} />
    </ScrollRegion>
  );
}
