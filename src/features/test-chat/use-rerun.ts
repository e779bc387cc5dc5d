import { useEffect, useState } from 'react';
import { planAtStake } from '../../domain/plan.ts';
import { awaitsDelivery } from '../../domain/work.ts';
import { type Conversation, useConversation } from '../../hooks/use-conversation.ts';

export interface Rerun {
  remaining: number;
  /** Sends the prompts in the next conversation that the page opens. */
  start(prompts: string[]): void;
  cancel(): void;
}

/** Each prompt waits for the turn before it to end, and for the developer at any approval or pause. */
export function useRerun(store: Conversation): Rerun {
  const [run, setRun] = useState<{ prompts: string[]; source: string; target?: string }>();
  const isFree = useConversation(
    store,
    ({ isStreaming, isLoading, unsent, plans, work, messages }) =>
      !isStreaming && !isLoading && unsent.length === 0 && !planAtStake(plans) && !awaitsDelivery(work, messages),
  );
  useEffect(() => {
    if (!run || store.path === run.source) return;
    const [prompt, ...prompts] = run.prompts;
    if (prompt === undefined || store.path !== (run.target ?? store.path)) return setRun(undefined);
    // The render's value can be one step behind a prompt that has just gone out.
    if (!isFree || store.getSnapshot().unsent.length > 0) return;
    void store.sendMessage(prompt);
    setRun({ ...run, prompts, target: store.path });
  }, [run, store, isFree]);
  return {
    remaining: run?.prompts.length ?? 0,
    start: (prompts) => setRun({ prompts, source: store.path }),
    cancel: () => setRun(undefined),
  };
}
