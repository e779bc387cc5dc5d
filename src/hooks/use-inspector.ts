import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useEffect, useMemo } from 'react';
import { useStore } from 'zustand';
import type { Agent, ToolTrial } from '../domain/agent.ts';
import { isUserText } from '../domain/message.ts';
import { agentConversationPath } from '../domain/paths.ts';
import type { Recording } from '../domain/recording.ts';
import { isStepMessage } from '../domain/step-message.ts';
import { tryTool } from '../raisin/directory.ts';
import { asNumber } from '../raisin/parse-node.ts';
import { toRecording } from '../raisin/recording.ts';
import { EventLog, type EventLogSnapshot } from '../store/event-log.ts';
import { type Conversation, useConversation } from './use-conversation.ts';
import { useDatabase } from './use-database.ts';

export function useEventLog(store: Conversation): EventLogSnapshot {
  const { log } = useMemo(() => ({ store, log: new EventLog() }), [store]);
  useEffect(() => store.onEvent(log.add), [store, log]);
  return useStore(log.state);
}

export interface TokensUsed {
  tokens: number;
  /** False where the server keeps no cost records, and only each answer's last model call is known. */
  isComplete: boolean;
}

export function useTokensUsed(store: Conversation, agentName: string): TokensUsed {
  const { agentSide } = useDatabase().conversations;
  const endedAt = useConversation(store, ({ work }) => work.turn.endedAt);
  const messages = useConversation(store, (snapshot) => snapshot.messages);
  const { data: records = [] } = useQuery({
    queryKey: ['tokens', store.path, endedAt],
    queryFn: () => agentSide.tokenUse(agentConversationPath(agentName, store.path)),
    enabled: endedAt > 0,
    placeholderData: endedAt > 0 ? keepPreviousData : undefined,
    gcTime: 0,
  });
  const counts = records.length > 0 ? records : messages.map(({ data }) => asNumber(data?.tokens) ?? 0);
  const tokens = counts.reduce((total, count) => total + count, 0);
  return { tokens, isComplete: records.length > 0 || tokens === 0 };
}

export interface TestActions {
  tryTool(path: string, input: unknown): Promise<ToolTrial>;
  /** What the developer typed, without Continue and Run. */
  readPrompts(store: Conversation): Promise<string[]>;
  record(store: Conversation, agent: Agent): Promise<Recording>;
}

export function useTestActions(): TestActions {
  const { sql, conversations } = useDatabase();
  return {
    tryTool: (path, input) => tryTool(sql, path, input),
    readPrompts: async ({ path }) =>
      (await conversations.getMessages(path))
        .filter((message) => isUserText(message) && !isStepMessage(message))
        .map((message) => message.content),
    record: async ({ path }, agent) =>
      toRecording(agent, await conversations.agentSide.transcript(agentConversationPath(agent.name, path))),
  };
}
