import type { z } from 'zod';
import type { ToolDefinition, ToolStep } from '../config/types.ts';
import type { Playbook } from '../playbook/types.ts';

export interface DemoAgent {
  name: string;
  title: string;
  description: string;
  playbook: Playbook;
  tools: ToolDefinition[];
}

export const defineTool = <Schema extends z.ZodType>(tool: ToolDefinition<Schema>): ToolDefinition =>
  tool as ToolDefinition;

/** Demo data in the user's store, which starts out as `initial`. */
export function demoData<Data>(key: string, initial: Data) {
  const read = ({ store }: ToolStep): Data => store.get<Data>(key) ?? structuredClone(initial);
  function change<Result>(step: ToolStep, edit: (data: Data) => Result): Result {
    const data = read(step);
    const result = edit(data);
    step.store.set(key, data);
    return result;
  }
  return { read, change };
}
