import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Backend } from '../backend.ts';
import { LIMITS } from '../limits.ts';
import { approvalMessage, rejectionMessage } from '../models/operator-messages.ts';
import { check } from '../request-body.ts';
import { chatPathOf } from '../storage/tags.ts';
import { Chat } from './chat.ts';
import { Plan } from './plan.ts';

const inputSchema = z.object({
  action: z.enum(['approve', 'reject']),
  plan_path: z.string(),
  plan_action_id: z.string().max(255).nullish(),
  feedback: z.string().max(LIMITS.messageCharacters).nullish(),
});

const OUTCOMES = { approve: ['in_progress', 'completed'], reject: ['cancelled'] };

/** The plan approval handler. Another user's plan is not found. */
export function applyPlanAction(backend: Backend, userId: string, input: unknown): object {
  const { action, plan_path, plan_action_id, feedback: givenFeedback } = check(inputSchema, input, 'The plan action');
  const node = backend.nodesOf(userId).get(plan_path);
  if (node?.node_type !== 'raisin:AIPlan') throw new Error(`Plan not found: ${plan_path}`);
  const chat = Chat.at(backend, userId, chatPathOf(plan_path));
  const plan = new Plan(chat, node);
  const actionId = plan_action_id || randomUUID();
  const receipt = { success: true, action, plan_path, plan_action_id: actionId };

  if (OUTCOMES[action].includes(plan.status)) {
    plan.syncCard();
    return { ...receipt, new_status: plan.status, already_applied: true };
  }
  if (plan.status !== 'pending_approval') throw new Error(`Cannot ${action} plan in status '${plan.status}'`);

  const feedback = (action === 'reject' && givenFeedback?.trim()) || undefined;
  plan.update(
    action === 'approve'
      ? { status: 'in_progress', last_plan_action_id: actionId, approved_at: backend.clock.now() }
      : { status: 'cancelled', last_plan_action_id: actionId, rejection_feedback: feedback },
  );
  backend.journal?.planActions.push({ conversationId: chat.id, action, planPath: plan_path, actionId, feedback });

  if (action === 'reject' || chat.mode !== 'manual') {
    backend.turns.enqueue(chat, {
      text: action === 'approve' ? approvalMessage(node.properties.title, chat.mode) : rejectionMessage(feedback),
      properties: {
        sender_id: 'system',
        is_system_generated: true,
        plan_action: action,
        plan_action_id: actionId,
        plan_path,
      },
    });
  }
  return { ...receipt, new_status: plan.status, already_applied: false };
}
