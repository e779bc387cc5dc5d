import { isUserText } from '../domain/message.ts';
import { latestDismissal } from '../domain/note.ts';
import { agentConversationPath } from '../domain/paths.ts';
import type { PlanProjection, PlanTask } from '../domain/plan.ts';
import { retryText } from '../domain/retry-text.ts';
import { CONTINUE_TEXT, retryMessageId, runTaskText } from '../domain/step-message.ts';
import type { Instant } from '../domain/time.ts';
import type { FailedTurn } from '../domain/work.ts';
import { namingGrant, OUTBOX_GRANT } from '../raisin/errors.ts';
import type { Database } from './database.ts';
import { stepLetter, workLetter } from './letter.ts';
import { outboxOf } from './outbox.ts';

/** Starts one task: Continue in a pause, a typed message in a pause, or Run on a manual plan. */
export async function startTask(db: Database, seen: PlanProjection, task: PlanTask, typedText?: string): Promise<void> {
  const content = typedText ?? (seen.phase?.name === 'paused' ? CONTINUE_TEXT : runTaskText(seen, task));
  const origin = typedText === undefined ? { isStock: true } : { ownId: db.newId() };
  const letter = { ...stepLetter(db, seen, task, content), ...origin };
  const current = db.plans.plan(seen.conversationPath, seen.key);
  const isAsSeen =
    current?.phase?.name === seen.phase?.name && current?.tasks[seen.tasks.indexOf(task)]?.status === task.status;
  const isOnItsWay = (outboxOf(db).unsent.find(letter.clientId)?.state ?? 'failed') !== 'failed';
  if (isAsSeen && !isOnItsWay) await outboxOf(db).send(letter);
  else if (typedText !== undefined) outboxOf(db).unsent.holdBack(letter);
}

async function lastToolCallAt(
  db: Database,
  { agentName, conversationPath }: FailedTurn,
  since: Instant,
): Promise<Instant | undefined> {
  if (!agentName) return undefined;
  const activity = await db.conversations.agentSide.activity(agentConversationPath(agentName, conversationPath), since);
  return activity.toolCalls.findLast((call) => !call.wasRefused)?.startedAt;
}

/** Asks again for what the failed turn was doing. */
export async function retryTurn(db: Database, failure: FailedTurn): Promise<void> {
  const work = db.plans.work(failure.conversationPath);
  if (work.failure?.key !== failure.key) return;
  const letter = workLetter(db, failure, '');
  const { messages } = await db.conversations.getMessagePage(failure.conversationPath);
  const lastToolAt = await lastToolCallAt(db, failure, messages.findLast(isUserText)?.writtenAt ?? 0);
  await outboxOf(db).send({
    ...letter,
    content: retryText(work, messages, lastToolAt),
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
