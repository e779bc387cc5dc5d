import { isUserText } from '../domain/message.ts';
import { latestDismissal } from '../domain/note.ts';
import { agentConversationPath } from '../domain/paths.ts';
import { isOpenTask, type PlanProjection, type PlanTask } from '../domain/plan.ts';
import { CONTINUE_TEXT, retryMessageId, runTaskText, stepMessageId } from '../domain/step-message.ts';
import type { Instant } from '../domain/time.ts';
import { cameWhilePending } from '../domain/timeline.ts';
import type { FailedTurn } from '../domain/work.ts';
import { namingGrant } from '../raisin/errors.ts';
import type { Database } from './database.ts';
import type { Letter } from './outbox.ts';

// Tools asked for in the reply that proposed a plan are stored just before the plan itself.
const SAME_REPLY_WINDOW: Instant = 60_000_000;

export function newLetter(db: Database, conversationPath: string, recipientId: string, content: string): Letter {
  const { activeAt, endedAt } = db.plans.work(conversationPath).turn;
  const after = Math.max(activeAt, endedAt, db.plans.messages(conversationPath).at(-1)?.writtenAt ?? 0) + 1;
  return { clientId: db.newId(), conversationPath, recipientId, content, after };
}

/** Starts one task: Continue in a pause, a typed message in a pause, or Run on a manual plan. */
export function startTask(db: Database, plan: PlanProjection, task: PlanTask, typedText?: string): Promise<void> {
  const { conversationPath, key, phase, agentName } = plan;
  const position = plan.tasks.indexOf(task);
  const clientId = stepMessageId(plan, task, db.plans.messages(conversationPath));
  const isStillDue = (): boolean => {
    const current = db.plans.plan(conversationPath, key);
    const due = current?.phase?.name === 'paused' ? current.phase.next : current?.tasks[position];
    if (!current || !due || !isOpenTask(due) || current.phase?.name !== phase?.name) return false;
    if (current.phase?.name === 'idle' && !current.phase.canRunTasks) return false;
    return stepMessageId(current, due, db.plans.messages(conversationPath)) === clientId;
  };
  const content = typedText ?? (phase?.name === 'paused' ? CONTINUE_TEXT : runTaskText(plan, task));
  const letter = newLetter(db, conversationPath, `agent:${agentName}`, content);
  // A step that is already on its way keeps its id; typed text then waits for the operator under its own.
  const isTaken = typedText !== undefined && db.outbox.find(clientId) !== undefined;
  if (isTaken) return db.outbox.send(letter, () => false);
  return db.outbox.send({ ...letter, clientId, isStock: typedText === undefined }, isStillDue);
}

/** Asks again for what the failed turn was doing. */
export async function retryTurn(db: Database, failure: FailedTurn): Promise<void> {
  const { conversationPath, agentName, key } = failure;
  const isMidPlan = db.plans.work(conversationPath).plans.some((plan) => plan.phase && plan.mode !== 'manual');
  const lastAsked = async (): Promise<string | undefined> =>
    (
      db.plans.messages(conversationPath).findLast(isUserText) ??
      (await db.conversations.getMessagePage(conversationPath)).messages.findLast(isUserText)
    )?.content;
  const content = (isMidPlan ? undefined : await lastAsked()) ?? CONTINUE_TEXT;
  const letter = newLetter(db, conversationPath, `agent:${agentName}`, content);
  const isStillFailed = (): boolean => db.plans.work(conversationPath).failure?.key === key;
  await db.outbox.send({ ...letter, clientId: retryMessageId(key), isStock: true }, isStillFailed);
}

export async function setDismissed(
  db: Database,
  conversationPath: string,
  itemId: string,
  isDismissed: boolean,
): Promise<void> {
  const sequence = (latestDismissal(db.plans.notes(conversationPath), itemId)?.sequence ?? 0) + 1;
  const note = await db.notes
    .add({ kind: 'dismissal', conversationPath, itemId, sequence, isDismissed })
    .catch(namingGrant('"create" on "users/**/outbox/**" in the "raisin:access_control" workspace'));
  db.sync.publish({ notes: [note] });
  // Another tab took this number with the opposite wish; ours is the later one.
  if (note.kind === 'dismissal' && note.isDismissed !== isDismissed)
    await setDismissed(db, conversationPath, itemId, isDismissed);
}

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
