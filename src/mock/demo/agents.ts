import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { AgentConfig, ToolDefinition } from '../config/types.ts';
import { playbookScript, starterPromptsOf } from '../playbook/script.ts';
import { PLANNING_TOOL_PATHS } from '../tools/planning.ts';
import { type WorkTool, workTool } from '../tools/tool.ts';
import { type DemoAgent, defineTool, demoData } from './demo-agent.ts';
import { migrationAdvisor } from './migration-advisor.ts';
import { releaseManager } from './release-manager.ts';
import { shiftPlanner } from './shift-planner.ts';
import { ticketTriage } from './ticket-triage.ts';

const PLANNERS = [shiftPlanner, releaseManager, ticketTriage, migrationAdvisor];
/** How long a demo tool takes, so that a person can see it running. */
const CHUNKS_PER_CALL = 30;

const followUps = demoData<string[]>('follow-ups', []);
const addFollowUp = defineTool({
  name: 'add-follow-up',
  title: 'Add follow-up',
  description: 'Notes work that no other tool can do, for a person to pick up.',
  inputSchema: z.object({ title: z.string() }),
  execute: ({ title }, step) =>
    followUps.change(step, (all) => ({ summary: `Noted as follow-up ${all.push(title)}, for a person to do.` })),
});

const pathOf = ({ name }: ToolDefinition): string => `/lib/demo/${name}`;

function toConfig({ name, title, description, playbook, tools }: DemoAgent): AgentConfig {
  return {
    name,
    title,
    description,
    system_prompt: `You are the ${title} of a small company. Use your tools for every fact and every change.`,
    execution_mode: playbook.mode,
    task_creation_enabled: true,
    // Room for a revision that adds tasks.
    max_iterations: 40,
    max_conversation_tokens: 500_000,
    tools: [...PLANNING_TOOL_PATHS, ...[...tools, addFollowUp].map(pathOf)],
    starter_prompts: starterPromptsOf(playbook),
    script: playbookScript({
      ...playbook,
      otherWork: (task) => ({ name: addFollowUp.name, arguments: { title: task.title } }),
    }),
  };
}

const echo: AgentConfig = {
  name: 'echo',
  title: 'Echo',
  description: 'Streams back exactly what you send, to try out markdown.',
  starter_prompts: ['Some **bold** text, `code` and a [link](https://example.com)'],
  max_history_messages: 1,
  script: ({ messages }) => ({ text: messages.findLast(({ role }) => role === 'user')?.content }),
};

export const DEMO_AGENTS = [...PLANNERS.map(toConfig), echo];

export function demoTools(pacing: { chunkDelayMs: number }): WorkTool[] {
  return [...PLANNERS.flatMap(({ tools }) => tools), addFollowUp].map((tool) =>
    workTool(pathOf(tool), {
      ...tool,
      async execute(input, step) {
        await step.emit(tool.readOnly ? 'Reading the demo data…' : 'Updating the demo data…');
        if (pacing.chunkDelayMs > 0)
          await sleep(pacing.chunkDelayMs * CHUNKS_PER_CALL, undefined, { signal: step.signal });
        return tool.execute(input, step);
      },
    }),
  );
}
