import { latestDismissal } from '../domain/note.ts';
import type { PlanProjection, PlanTask } from '../domain/plan.ts';
import { retryText } from '../domain/retry-text.ts';
import { situationOf, stakeOf } from '../domain/situation.ts';
import { CONTINUE_TEXT, retryMessageId, runTaskText, stepMessageId } from '../domain/step-message.ts';
import type { FailedTurn } from '../domain/work.ts';
import { namingGrant, OUTBOX_GRANT } from '../raisin/errors.ts';
import type { Database } from './database.ts';
import type { Letter } from './letter.ts';
import { outboxOf } from './outbox.ts';

export function newLetter(db: Database, conversationPath: string, recipientId: string, content: string): Letter {
  const work = db.plans.work(conversationPath);
  const latestAt = db.plans.messages(conversationPath).at(-1)?.writtenAt ?? 0;
  const after = Math.max(work.turn.activeAt, work.turn.endedAt, latestAt) + 1;
  return { clientId: db.newId(), conversationPath, recipientId, content, after, stake: stakeOf(work) };
}

/** A message that starts one particular piece of work, and must not go out once anything has moved. */
function workLetter(
  db: Database,
  { conversationPath, agentName }: PlanProjection | FailedTurn,
  content: string,
): Letter {
  const situation = situationOf(db.plans.work(conversationPath), db.plans.messages(conversationPath));
  return { ...newLetter(db, conversationPath, `agent:${agentName}`, content), situation };
}

/** Starts one task: Continue in a pause, a typed message in a pause, or Run on a manual plan. */
export async function startTask(db: Database, seen: PlanProjection, task: PlanTask, typedText?: string): Promise<void> {
  const clientId = stepMessageId(seen, task, db.plans.messages(seen.conversationPath));
  const content = typedText ?? (seen.phase?.name === 'paused' ? CONTINUE_TEXT : runTaskText(seen, task));
  const letter = workLetter(db, seen, content);
  const current = db.plans.plan(seen.conversationPath, seen.key);
  const isAsSeen =
    current?.phase?.name === seen.phase?.name && current?.tasks[seen.tasks.indexOf(task)]?.status === task.status;
  const isOnItsWay = (outboxOf(db).unsent.find(clientId)?.state ?? 'failed') !== 'failed';
  if (isAsSeen && !isOnItsWay) await outboxOf(db).send({ ...letter, clientId, isStock: typedText === undefined });
  else if (typedText !== undefined) outboxOf(db).unsent.holdBack(letter);
}

/** Asks again for what the failed turn was doing. */
export async function retryTurn(db: Database, failure: FailedTurn): Promise<void> {
  const work = db.plans.work(failure.conversationPath);
  if (work.failure?.key !== failure.key) return;
  const letter = workLetter(db, failure, '');
  const { messages } = await db.conversations.getMessagePage(failure.conversationPath);
  await outboxOf(db).send({
    ...letter,
    content: retryText(work, messages),
    clientId: retryMessageId(failure.key),
    isStock: true,
  });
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
    .catch(namingGrant(OUTBOX_GRANT));
  db.sync.publish({ notes: [note] });
  // Another tab took this number with the opposite wish; ours is the later one.
  if (note.kind === 'dismissal' && note.isDismissed !== isDismissed)
    await setDismissed(db, conversationPath, itemId, isDismissed);
}
