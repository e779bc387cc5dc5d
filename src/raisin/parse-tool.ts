import { asJson, asObject, asText } from './parse-node.ts';

/** The server adds its own context to every call's arguments. It is no part of what the model asked for. */
export function splitArguments(raw: unknown): { arguments: unknown; messagePath?: string } {
  const value = asJson(raw);
  const { __raisin_context: context, ...own } = asObject(value);
  return context === undefined
    ? { arguments: value }
    : { arguments: own, messagePath: asText(asObject(context).msg_path) };
}

export function errorText(error: unknown): string | undefined {
  if (error === undefined || error === null || error === '') return undefined;
  return asText(error) ?? asText(asObject(error).message) ?? JSON.stringify(error);
}

/** The mock's gate marks a call that it did not run. */
export const isRefusal = (result: unknown): boolean => asObject(result).refused_by === 'plan-gate';
