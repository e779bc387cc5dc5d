import { agentConversationPath } from '../domain/paths.ts';
import type { PlanProjection } from '../domain/plan.ts';
import type { Instant } from '../domain/time.ts';
import { cameWhilePending } from '../domain/timeline.ts';
import type { Database } from './database.ts';

// Tools asked for in the reply that proposed a plan are stored just before the plan itself.
const SAME_REPLY_WINDOW: Instant = 60_000_000;

/** Reads what only the agent's side knows of a plan: descriptions, reasoning, added tasks, and tools that ran early. */
export async function loadPlanDetails(db: Database, plan: PlanProjection): Promise<void> {
  const { agentSide } = db.conversations;
  const { agentName, conversationPath, planPath, proposedAt, requiresApproval, note } = plan;
  const [stored, activity] = await Promise.all([
    agentSide.plan(planPath),
    agentName && (requiresApproval || note)
      ? agentSide.activity(
          agentConversationPath(agentName, conversationPath),
          proposedAt - SAME_REPLY_WINDOW,
          requiresApproval ? undefined : note?.storedAt,
        )
      : undefined,
  ]);
  const earlyTools = (activity?.toolCalls ?? [])
    .filter((call) => cameWhilePending(call, plan))
    .map((call) => call.functionName);
  db.plans.setDetails(plan, stored ? { ...stored, earlyTools } : 'unreadable');
}

/** Learns of finished tasks whose updates are still on their way. */
export async function rereadManualPlans(db: Database, conversationPath: string): Promise<void> {
  const { plans } = db.plans.work(conversationPath);
  const readable = plans.filter(({ mode, phase, details }) => mode === 'manual' && phase && details !== 'unreadable');
  await Promise.all(readable.map((plan) => loadPlanDetails(db, plan)));
}
