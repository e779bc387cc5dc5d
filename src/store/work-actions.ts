import { isUserText } from '../domain/message.ts';
import { latestDismissal } from '../domain/note.ts';
import { isOpenTask, type PlanProjection, type PlanTask } from '../domain/plan.ts';
import { CONTINUE_TEXT, retryMessageId, runTaskText, stepMessageId } from '../domain/step-message.ts';
import type { FailedTurn } from '../domain/work.ts';
import { namingGrant } from '../raisin/errors.ts';
import type { Database } from './database.ts';
import { type Letter, outboxOf } from './outbox.ts';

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
  const isTaken = typedText !== undefined && (outboxOf(db).find(clientId)?.state ?? 'failed') !== 'failed';
  if (isTaken) return outboxOf(db).send(letter, () => false);
  return outboxOf(db).send({ ...letter, clientId, isStock: typedText === undefined }, isStillDue);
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
  await outboxOf(db).send({ ...letter, clientId: retryMessageId(key), isStock: true }, isStillFailed);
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
