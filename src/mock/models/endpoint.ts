import { randomUUID } from 'node:crypto';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { streamSSE } from 'hono/streaming';
import { z } from 'zod';
import { messageOf } from '../../raisin/errors.ts';
import { DEMO_AGENTS } from '../demo/agents.ts';
import { listen, refuseUpgrade } from '../http/listen.ts';
import { readBody } from '../request-body.ts';
import { scriptedModel } from './scripted.ts';
import type { ModelReply, ModelRequest, Script } from './types.ts';

export interface ScriptedEndpointOptions {
  port?: number;
  /** Default: the script of the demo agent that the request names as its `model`. */
  script?: Script;
  /** When set, any other key gets a 401. */
  apiKey?: string;
  /** Default: 0. */
  chunkDelayMs?: number;
}

export interface ScriptedEndpoint {
  /** The base address, ending in /v1. */
  url: string;
  /** The bodies received, in order. */
  requests: Record<string, unknown>[];
  close(): Promise<void>;
}

const contentSchema = z
  .union([z.string(), z.array(z.object({ text: z.string().default('') }))])
  .nullish()
  .transform((content) => (Array.isArray(content) ? content.map(({ text }) => text).join('') : (content ?? '')));

const bodySchema = z.looseObject({
  model: z.string(),
  stream: z.boolean().nullish(),
  messages: z.array(
    z.looseObject({
      role: z.string(),
      content: contentSchema,
      tool_calls: z
        .array(z.unknown())
        .nullish()
        .transform((calls) => calls ?? undefined),
    }),
  ),
  tools: z.array(z.object({ function: z.looseObject({ name: z.string() }) })).nullish(),
});

function demoScript(model: string): Script {
  const script = DEMO_AGENTS.find(({ name }) => name === model)?.script;
  return script ?? (() => ({ error: `The model "${model}" is no demo agent, and this endpoint has no script.` }));
}

function closingOf({ toolCalls, finishReason, usage }: ModelReply) {
  const calls = toolCalls.map(({ name, arguments: args = {} }, index) => ({
    index,
    id: `call-${randomUUID()}`,
    type: 'function',
    // A string goes out as it is, so that a script can send broken JSON.
    function: { name, arguments: typeof args === 'string' ? args : JSON.stringify(args) },
  }));
  return {
    tool_calls: calls.length > 0 ? calls : undefined,
    finish_reason: calls.length > 0 ? 'tool_calls' : finishReason,
    usage: { prompt_tokens: usage.input, completion_tokens: usage.output, total_tokens: usage.input + usage.output },
  };
}

/**
 * Serves a script as OpenAI's chat completions, for a real RaisinDB or any other client.
 * A round's `error` that starts with an HTTP status is answered with that status. Any other ends the stream early.
 */
export async function startScriptedEndpoint(options: ScriptedEndpointOptions = {}): Promise<ScriptedEndpoint> {
  const { port = 0, script, apiKey, chunkDelayMs = 0 } = options;
  const requests: ScriptedEndpoint['requests'] = [];
  const refusal = (status: number, message: string): Response => Response.json({ error: { message } }, { status });

  const app = new Hono().post('/v1/chat/completions', async (context) => {
    const authorization = context.req.header('Authorization');
    if (apiKey && authorization !== `Bearer ${apiKey}`) return refusal(401, 'The API key is wrong.');
    const body = await readBody(context, bodySchema);
    requests.push(body);
    const request = {
      messages: body.messages,
      tools: body.tools?.map((tool) => tool.function) ?? [],
    } as unknown as ModelRequest;
    const round = (script ?? demoScript(body.model))(request);
    const status = round.error?.match(/^[45]\d\d\b/)?.[0];
    if (round.error && (status || !round.text)) return refusal(Number(status ?? 500), round.error);
    const model = scriptedModel(() => round, chunkDelayMs);
    const head = { id: `chatcmpl-${randomUUID()}`, created: Math.floor(Date.now() / 1000), model: body.model };
    const { signal } = context.req.raw;

    if (!body.stream) {
      const chunks: string[] = [];
      const { tool_calls, finish_reason, usage } = closingOf(
        await model(request, { signal, onText: (text) => chunks.push(text), onThought: () => {} }),
      );
      const message = { role: 'assistant', content: chunks.join(''), tool_calls };
      return context.json({
        ...head,
        object: 'chat.completion',
        choices: [{ index: 0, message, finish_reason }],
        usage,
      });
    }
    return streamSSE(context, async (stream) => {
      let written = Promise.resolve();
      const send = (delta: object, finish_reason: string | null = null, usage?: object): void => {
        const data = JSON.stringify({
          ...head,
          object: 'chat.completion.chunk',
          choices: [{ index: 0, delta, finish_reason }],
          usage,
        });
        written = written.then(() => stream.writeSSE({ data }));
      };
      const output = {
        signal,
        onText: (content: string) => send({ content }),
        onThought: (text: string) => send({ reasoning_content: text }),
      };
      const reply = await model(request, output).catch(() => undefined);
      if (!reply) return written;
      const { tool_calls, finish_reason, usage } = closingOf(reply);
      if (tool_calls) send({ tool_calls });
      send({}, finish_reason, usage);
      return written.then(() => stream.writeSSE({ data: '[DONE]' }));
    });
  });
  app.onError((error) => refusal(400, messageOf(error)));

  const listener = await listen({
    host: '127.0.0.1',
    port,
    onRequest: getRequestListener(app.fetch, { overrideGlobalObjects: false }),
    onUpgrade: (_, socket) => refuseUpgrade(socket, 404),
  });
  return { url: `${listener.url}/v1`, requests, close: listener.close };
}
