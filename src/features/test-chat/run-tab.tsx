import { type ReactElement, useMemo } from 'react';
import type { Agent } from '../../domain/agent.ts';
import { summarizeTurns } from '../../domain/run-summary.ts';
import { type ToolCallInfo, toolCallKey, toolOutcome } from '../../domain/tool-call.ts';
import { canStillFinish, type TurnSignal } from '../../domain/turn.ts';
import { type Conversation, useConversation } from '../../hooks/use-conversation.ts';
import { useTokensUsed } from '../../hooks/use-inspector.ts';
import { formatDuration } from '../../ui/time.tsx';
import { VisibleText } from '../../ui/visible-text/visible-text.tsx';
import { TOOL_STATUSES } from '../activity/tool-call-row.tsx';

const BAR_COLOURS = { neutral: 'bg-edge', accent: 'bg-accent', good: 'bg-good', warn: 'bg-warn', bad: 'bg-bad' };

function Tokens({
  store,
  agentName,
  budget,
}: {
  store: Conversation;
  agentName: string;
  budget?: number;
}): ReactElement {
  const { tokens, isComplete } = useTokensUsed(store, agentName);
  return (
    <div data-testid="token-use" className="space-y-1 text-sm tabular-nums">
      <p>
        {!isComplete && 'At least '}
        {tokens.toLocaleString()} {budget ? `of ${budget.toLocaleString()} tokens` : 'tokens, with no budget set'}
      </p>
      {budget && <meter aria-label="Tokens used" value={tokens} max={budget} className="w-full" />}
      {!isComplete && (
        <p className="text-muted text-xs">This server reports only the last model call of each answer.</p>
      )}
    </div>
  );
}

/** Each turn has its own time scale, so that waiting for a person does not flatten the bars. */
function Waterfall({ store, calls, from }: { store: Conversation; calls: ToolCallInfo[]; from: number }): ReactElement {
  const turn = useConversation(store, ({ work }) => work.turn);
  const span = Math.max(1, ...calls.map((call) => call.startedAt + (call.durationMs ?? 0) * 1000 - from));
  return (
    <ol aria-label="Tool calls" className="space-y-1">
      {calls.map((call) => {
        const outcome = toolOutcome(call, canStillFinish(call, turn));
        const { label, tone } = TOOL_STATUSES[outcome];
        const bar = {
          marginLeft: `${(97 * (call.startedAt - from)) / span}%`,
          width: `${(97_000 * (call.durationMs ?? 0)) / span}%`,
        };
        return (
          <li
            key={toolCallKey(call)}
            data-testid="waterfall-row"
            className="grid grid-cols-[8rem_1fr_auto] items-center gap-2 text-xs"
          >
            <span className="truncate font-mono">{call.functionName}</span>
            <span className="rounded-sm bg-sunken">
              <span className={`block h-2 min-w-1 rounded-sm ${BAR_COLOURS[tone]}`} style={bar} />
            </span>
            <span className="min-w-12 text-right text-muted tabular-nums">
              {outcome !== 'completed' && `${label} `}
              {call.durationMs !== undefined && formatDuration(call.durationMs)}
            </span>
          </li>
        );
      })}
    </ol>
  );
}

interface RunTabProps {
  store: Conversation;
  agentName: string;
  agent: Agent | undefined;
  milestones: readonly TurnSignal[];
}

export function RunTab({ store, agentName, agent, milestones }: RunTabProps): ReactElement {
  const timeline = useConversation(store, (snapshot) => snapshot.timeline);
  const toolCalls = useConversation(store, (snapshot) => snapshot.toolCalls);
  const turns = useMemo(() => summarizeTurns(timeline, milestones), [timeline, milestones]);
  const calls = [...toolCalls.values()].sort((a, b) => a.startedAt - b.startedAt);
  return (
    <>
      <Tokens store={store} agentName={agentName} budget={agent?.tokenBudget} />
      {turns.length === 0 && (
        <p className="text-muted text-sm">Send a message to see each turn’s timing and tool calls.</p>
      )}
      {turns.map(({ startedAt, trigger, firstTokenMs, finishReason }, index) => {
        const until = turns[index + 1]?.startedAt ?? Infinity;
        return (
          <div key={startedAt} data-testid="turn-summary" className="space-y-2 rounded-lg border p-2.5">
            <p className="truncate font-medium text-sm">
              <VisibleText text={trigger.slice(0, 200)} />
            </p>
            <p className="text-muted text-xs tabular-nums">
              First token: {firstTokenMs === undefined ? 'not seen' : formatDuration(firstTokenMs)} · Finish reason:{' '}
              <span className="font-mono">{finishReason ?? 'none yet'}</span>
            </p>
            <Waterfall
              store={store}
              from={startedAt}
              calls={calls.filter((call) => call.startedAt > startedAt && call.startedAt < until)}
            />
          </div>
        );
      })}
    </>
  );
}
