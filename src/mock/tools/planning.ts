import { z } from 'zod';
import { PRIORITIES } from '../../domain/plan.ts';
import type { Chat } from '../agent/chat.ts';
import { Plan, taskSummary } from '../agent/plan.ts';
import { describeTool, type PlanningTool } from './tool.ts';

const taskSchema = z.object({
  title: z.string().min(1),
  description: z.string().optional().describe('What exactly will be done'),
  priority: z.enum(PRIORITIES).optional(),
});

function planningTool<Schema extends z.ZodType>(
  name: string,
  about: { title: string; description: string; inputSchema: Schema; readOnly?: boolean },
  apply: (input: z.output<Schema>, turn: Parameters<PlanningTool['apply']>[1]) => object,
): PlanningTool {
  return {
    ...describeTool(`/lib/raisin/ai/${name}`, about),
    category: 'planning',
    apply: apply as PlanningTool['apply'],
  };
}

function runningPlan(chat: Chat): Plan {
  const plan = Plan.latest(chat);
  if (plan?.status !== 'in_progress') throw new Error('No plan is in progress. Call create-plan first.');
  return plan;
}

export const createPlan = planningTool(
  'create-plan',
  {
    title: 'Create plan',
    description: 'Proposes a plan of ordered tasks, in place of any open one. Returns the id of each task.',
    inputSchema: z.object({
      title: z.string().min(1),
      description: z.string().optional(),
      reasoning: z.string().optional().describe('Why these tasks, in this order'),
      tasks: z.array(taskSchema).min(1),
    }),
  },
  (draft, { chat, gate, messagePath }) => {
    gate.allowProposal();
    const plan = Plan.propose(chat, messagePath, draft);
    return { success: true, ...plan.card(), total_tasks: plan.tasks.length };
  },
);

const addTask = planningTool(
  'add-task',
  { title: 'Add task', description: 'Adds a task to the end of the plan in progress.', inputSchema: taskSchema },
  (draft, { chat, gate }) => {
    gate.allowPlanChange();
    const plan = runningPlan(chat);
    const task = plan.addTask(draft);
    plan.announce(task);
    return { success: true, ...taskSummary(task, plan.tasks.length - 1) };
  },
);

const updateTask = planningTool(
  'update-task',
  {
    title: 'Update task',
    description: 'Sets a task to in_progress before its work, and to completed or cancelled after it.',
    inputSchema: z.object({
      task_id: z.string().describe('As returned by create-plan'),
      status: z.enum(['pending', 'in_progress', 'completed', 'cancelled']),
      notes: z.string().optional(),
    }),
  },
  ({ task_id, status, notes }, { chat, gate }) => {
    gate.allowPlanChange();
    const plan = runningPlan(chat);
    const task = plan.tasks.find(({ id }) => id === task_id);
    if (!task) throw new Error(`Task not found: ${task_id}. Call get-plan-status for the ids.`);
    gate.allowTaskUpdate(task);
    plan.setTaskStatus(task, status, notes);
    const { title, status: old_status } = task.properties;
    return { success: true, task_id, title, old_status, new_status: status, ...plan.progress() };
  },
);

const getPlanStatus = planningTool(
  'get-plan-status',
  {
    title: 'Get plan status',
    description: 'Returns the latest plan with the id and status of each task.',
    inputSchema: z.object({}),
    readOnly: true,
  },
  (_, { chat }) => {
    const plan = Plan.latest(chat);
    if (!plan) return { has_plan: false };
    const { title, description, status } = plan.node.properties;
    // As on the server, this update has no task: its title and status are the plan's.
    chat.post('ai_task_update', `Plan "${title}" is ${status}`, { task_id: null, title, status, ...plan.progress() });
    const tasks = plan.tasks.map((task, index) => ({
      ...taskSummary(task, index),
      description: task.properties.description,
    }));
    return { has_plan: true, title, description, status, tasks, ...plan.progress() };
  },
);

export const PLANNING_TOOLS = [createPlan, addTask, updateTask, getPlanStatus];
/** For an agent's `tools`. */
export const PLANNING_TOOL_PATHS = PLANNING_TOOLS.map(({ path }) => path);
