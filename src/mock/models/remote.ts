import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import {
  APICallError,
  type FinishReason,
  jsonSchema,
  type ModelMessage,
  RetryError,
  streamText,
  type ToolSet,
} from 'ai';
import { messageOf } from '../../raisin/errors.ts';
import type { AgentConfig, ProviderConfig } from '../config/types.ts';
import type { ChatMessage, Model, ModelOutput, ModelReply, ModelRequest, ToolCall } from './types.ts';

/** Without a chunk, after which the endpoint counts as hung. */
const SILENCE_MS = 120_000;
const EARLY_ENDS: Partial<Record<FinishReason, string>> = {
  length: 'length',
  'content-filter': 'content_filter',
};
const CUT_OFF = 'was cut off before it finished its answer. Try again.';

function toModelMessage({ role, content, tool_calls = [], tool_call_id = '', name = '' }: ChatMessage): ModelMessage {
  if (role === 'tool') {
    return {
      role,
      content: [
        { type: 'tool-result', toolCallId: tool_call_id, toolName: name, output: { type: 'text', value: content } },
      ],
    };
  }
  if (role !== 'assistant') return { role, content };
  const calls = tool_calls.map(({ id, function: call }) => ({
    type: 'tool-call' as const,
    toolCallId: id,
    toolName: call.name,
    input: JSON.parse(call.arguments),
  }));
  return { role, content: [{ type: 'text', text: content }, ...calls] };
}

function explain(thrown: unknown, { baseUrl, apiKeyEnv }: ProviderConfig, apiKey?: string): string {
  const error = RetryError.isInstance(thrown) ? thrown.lastError : thrown;
  // An error inside the stream is a plain object.
  const said = messageOf((error as { message?: unknown } | undefined)?.message ?? error);
  const message = (apiKey ? said.replaceAll(apiKey, '[key]') : said).slice(0, 400);
  if (!APICallError.isInstance(error)) {
    return /terminated|finish reason/i.test(message) ? CUT_OFF : `failed: ${message}`;
  }
  const { statusCode: status } = error;
  // A refusal's own words are left out, since providers quote part of the key in them.
  if (status === 401 || status === 403) return `refused the key (${status}). Check ${apiKeyEnv ?? 'its apiKeyEnv'}.`;
  if (status === 429) return 'is limiting requests (429). Wait a moment, or check your quota.';
  if (status === undefined) return `cannot be reached at ${new URL(baseUrl).origin}.`;
  return status === 200 ? CUT_OFF : `answered ${status}: ${message}`;
}

async function ask(
  agent: AgentConfig,
  endpoint: { baseURL: string; apiKey?: string },
  { messages, tools }: ModelRequest,
  { signal, onText, onThought }: ModelOutput,
): Promise<ModelReply> {
  const offered: ToolSet = Object.fromEntries(
    tools.map(({ name, description, parameters }) => [name, { description, inputSchema: jsonSchema(parameters) }]),
  );
  const { stream } = streamText({
    model: createOpenAICompatible({ name: 'provider', includeUsage: true, ...endpoint })(agent.model ?? ''),
    instructions: messages.find(({ role }) => role === 'system')?.content,
    messages: messages.filter(({ role }) => role !== 'system').map(toModelMessage),
    tools: offered,
    temperature: agent.temperature,
    maxOutputTokens: agent.max_tokens,
    maxRetries: 1,
    // A signal of its own, as the SDK leaves its listeners on the one it is given.
    abortSignal: AbortSignal.any([signal]),
    timeout: { chunkMs: SILENCE_MS },
    // The default prints the error with its request.
    onError: () => {},
  });
  const toolCalls: ToolCall[] = [];
  for await (const part of stream) {
    if (part.type === 'text-delta') onText(part.text);
    else if (part.type === 'reasoning-delta') onThought(part.text);
    else if (part.type === 'tool-call') toolCalls.push({ name: part.toolName, arguments: part.input });
    else if (part.type === 'error') throw part.error;
    else if (part.type === 'finish' && part.rawFinishReason !== undefined) {
      const { inputTokens: input = 0, outputTokens: output = 0 } = part.totalUsage;
      return { toolCalls, finishReason: EARLY_ENDS[part.finishReason] ?? 'stop', usage: { input, output } };
    }
  }
  throw new Error('The stream ended with no finish reason.');
}

/** A model behind an OpenAI-compatible endpoint. No error it throws holds the key. */
export function remoteModel(agent: AgentConfig, provider: ProviderConfig): Model {
  const subject = `The model provider "${agent.provider}"`;
  return async (request, output) => {
    const apiKey = provider.apiKeyEnv && process.env[provider.apiKeyEnv]?.trim();
    if (provider.apiKeyEnv && !apiKey)
      throw new Error(`${subject} needs a key in ${provider.apiKeyEnv}, which is not set.`);
    try {
      return await ask(agent, { baseURL: provider.baseUrl, apiKey }, request, output);
    } catch (error) {
      throw new Error(`${subject} ${explain(error, provider, apiKey)}`);
    }
  };
}
