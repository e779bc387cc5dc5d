import { setTimeout as sleep } from 'node:timers/promises';
import { Hold } from './hold.ts';
import type { Model, ModelRequest, Script, ScriptedRound, ScriptedText, Usage } from './types.ts';

const WORDS_PER_CHUNK = 3;
/** A long text comes in larger chunks, so that it does not take minutes. */
const MAX_CHUNKS = 400;

function chunksOf(text: ScriptedText = []): (string | Hold)[] {
  if (typeof text !== 'string') return text;
  const words = text.match(/\S+\s*|\s+/g) ?? [];
  const size = Math.max(WORDS_PER_CHUNK, Math.ceil(words.length / MAX_CHUNKS));
  return Array.from({ length: Math.ceil(words.length / size) }, (_, index) =>
    words.slice(index * size, (index + 1) * size).join(''),
  );
}

/** A script has no tokenizer, so four characters count as a token. */
function estimateUsage({ messages }: ModelRequest, { thought, text, toolCalls }: ScriptedRound): Usage {
  const input = messages.reduce((sum, { content }) => sum + content.length, 0);
  return { input: Math.ceil(input / 4), output: Math.ceil(JSON.stringify([thought, text, toolCalls]).length / 4) };
}

/** Plays a script's round as a model would. */
export function scriptedModel(script: Script, chunkDelayMs: number): Model {
  return async (request, { signal, onText, onThought }) => {
    const round = script(request);
    const items = [
      ...chunksOf(round.thought).map((item) => ({ item, send: onThought })),
      ...chunksOf(round.text).map((item) => ({ item, send: onText })),
    ];
    const interval = round.durationMs === undefined ? chunkDelayMs : round.durationMs / items.length;
    // Each chunk has a due time, so that late timers do not add up.
    let due = performance.now();
    for (const { item, send } of items) {
      if (item instanceof Hold) {
        await item.wait();
        due = performance.now();
      } else {
        due += interval;
        const early = due - performance.now();
        if (early > 0) await sleep(early);
        send(item);
      }
      signal.throwIfAborted();
    }
    if (round.error !== undefined) throw new Error(round.error);
    const { toolCalls = [], finishReason = 'stop', usage = estimateUsage(request, round) } = round;
    return { toolCalls, finishReason, usage };
  };
}
