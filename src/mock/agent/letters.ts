import type { Backend } from '../backend.ts';
import { type Delivery, deliverTo } from '../messaging/messages.ts';
import type { Properties } from '../storage/nodes.ts';

/** A message on its way from an agent to the user's copy of the conversation. */
export interface Letter extends Omit<Delivery, 'properties'> {
  type: 'chat' | 'ai_plan' | 'ai_task_update' | 'ai_thought';
  data: Properties;
}

/** The part of a card that follows its plan. As on the server, a rejected card still says it requires approval. */
export function cardStateOf({ status, last_plan_action_id }: Properties): Properties {
  const isApproved = status === 'in_progress' || status === 'completed';
  return { status, last_plan_action_id, ...(isApproved && { requires_approval: false }) };
}

export function deliverLetter(backend: Backend, { type, data, ...delivery }: Letter): void {
  // A late card has missed the edits meant for it, and would otherwise stay open for good.
  const plan = type === 'ai_plan' ? backend.nodesOf(delivery.to.id).get(data.plan_path) : undefined;
  const properties = {
    role: 'assistant',
    message_type: type,
    data: { ...data, ...(plan && cardStateOf(plan.properties)) },
  };
  deliverTo(backend, delivery.to, { ...delivery, properties });
}
