import { messageOf } from '../../raisin/errors.ts';
import type { Backend } from '../backend.ts';
import type { ToolStep } from '../config/types.ts';
import { isNestedDeeperThan, LIMITS } from '../limits.ts';
import { TENANT } from '../repository.ts';
import { inputOf, type WorkTool } from './tool.ts';

const ERROR_CHARACTERS = 400;

export interface Outcome {
  result?: unknown;
  /** Set when the call itself failed. An `{error}` that a tool returns is a result. */
  error?: string;
}

export interface ToolCaller extends Pick<ToolStep, 'runId' | 'stepId' | 'mode' | 'signal'> {
  userId: string;
  context: object;
  onStart?(input: unknown): Promise<void> | undefined;
  onProgress(message: string): void;
}

export const failure = (error: unknown): Outcome => ({
  error: messageOf(error).slice(0, ERROR_CHARACTERS) || 'The tool failed.',
});

/** Settles with `work`, or fails when the signal aborts, since a model or a tool may ignore it. */
export function untilAborted<Result>(signal: AbortSignal, work: () => Result | Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const abort = (): void => reject(signal.reason);
    signal.addEventListener('abort', abort, { once: true });
    (async () => work())()
      .then(resolve, reject)
      .finally(() => signal.removeEventListener('abort', abort));
  });
}

function asJson(result: unknown): unknown {
  if (isNestedDeeperThan(result, LIMITS.toolResultNesting)) {
    throw new Error(`The result is circular, or nested over ${LIMITS.toolResultNesting} levels deep.`);
  }
  const json = JSON.stringify(result) ?? 'null';
  if (json.length > LIMITS.toolResultCharacters) {
    throw new Error(
      `The result has ${json.length} characters of JSON, and the limit is ${LIMITS.toolResultCharacters}.`,
    );
  }
  return JSON.parse(json);
}

function stepFor({ database }: Backend, caller: ToolCaller, signal: AbortSignal, isOver: () => boolean): ToolStep {
  const { runId, stepId, mode, userId } = caller;
  const entryKey = (key: string): string => {
    if (isOver()) throw new Error('The call is over, so its store is closed.');
    return JSON.stringify(['tool', userId, mode, key]);
  };
  return {
    runId,
    stepId,
    tenantId: TENANT,
    mode,
    signal,
    emit: async (message) => (isOver() ? undefined : caller.onProgress(String(message))),
    store: {
      get: (key) => database.entry(entryKey(key)),
      set: (key, value) => database.setEntry(entryKey(key), value),
    },
  };
}

/** Checks the input, runs the tool under its time limit, and never throws. */
export async function runTool(backend: Backend, tool: WorkTool, given: unknown, caller: ToolCaller): Promise<Outcome> {
  const { toolTimeoutMs } = backend.registry;
  const controller = new AbortController();
  const cancel = (): void => controller.abort(caller.signal.reason);
  const timer = setTimeout(
    () => controller.abort(new Error(`${tool.name} timed out after ${toolTimeoutMs} ms.`)),
    toolTimeoutMs,
  );
  caller.signal.addEventListener('abort', cancel);
  let isSettled = false;
  const step = stepFor(backend, caller, controller.signal, () => isSettled || controller.signal.aborted);
  try {
    const result = await untilAborted(controller.signal, async () => {
      const input = inputOf(tool, await tool.inputSchema.safeParseAsync(given));
      controller.signal.throwIfAborted();
      await caller.onStart?.(input);
      controller.signal.throwIfAborted();
      return tool.execute(input, step, caller.context);
    });
    return { result: asJson(result) };
  } catch (error) {
    return failure(error);
  } finally {
    isSettled = true;
    clearTimeout(timer);
    caller.signal.removeEventListener('abort', cancel);
  }
}
