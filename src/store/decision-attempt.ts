import type { Decision } from '../domain/decision.ts';
import type { DecisionIntent } from '../domain/note.ts';
import { isPlanAsSeen, type PlanProjection, tookEffect } from '../domain/plan.ts';
import { retryDelay, sleep } from '../raisin/delays.ts';
import { ignoring, isError, messageOf } from '../raisin/errors.ts';
import { jobFailure, PLAN_HANDLER } from '../raisin/jobs.ts';
import type { Database } from './database.ts';
import { outboxOf } from './outbox.ts';
import { loadPlanDetails } from './plan-details.ts';

type WithoutAction<State> = State extends unknown ? Omit<State, 'action'> : never;
type Progress = WithoutAction<Decision>;

interface Owner {
  report(decision: Decision): void;
  /** Remembers the attempt across a reload. */
  save(executionId?: string): void;
  end(): void;
}

/** One decision on its way: re-read the card, write the note, queue the job, then wait for the card to show it. */
export class DecisionAttempt {
  intent: DecisionIntent;
  /** Sent from this tab, rather than heard of. */
  isOurs = false;
  readonly #db: Database;
  readonly #owner: Owner;
  readonly #unpin: () => void;
  #isOver = false;
  /** Nothing has left this tab yet, so a card that moves was moved by someone else. */
  #isRereading = false;
  /** What this tab wanted, when another decision got there first. */
  #lost: Decision | undefined;

  constructor(db: Database, intent: DecisionIntent, owner: Owner) {
    this.#db = db;
    this.intent = intent;
    this.#owner = owner;
    this.#unpin = db.plans.pin(intent.conversationPath);
  }

  report(progress: Progress): void {
    if (this.#isOver || this.#db.closed.aborted) return;
    const keepsLoss = progress.state === 'accepted' || progress.state === 'confirmed';
    this.#owner.report((keepsLoss && this.#lost) || { ...progress, action: this.intent.action });
  }

  abandon(): void {
    if (!this.#isOver) this.#unpin();
    this.#isOver = true;
  }

  /** `mayBeOut` is for a retry or a resumed page, when an earlier send may have arrived. */
  async send(mayBeOut = false): Promise<void> {
    const startedAt = this.#db.environment.now();
    this.isOurs = true;
    this.#isRereading = !mayBeOut;
    this.report({ state: 'sending' });
    this.#owner.save();
    try {
      await this.#reread();
      const plan = this.#plan();
      if (!plan?.requiresApproval) return this.#settle(plan);
      if (!plan.note && !isPlanAsSeen(this.intent.seen, plan)) return this.#end({ state: 'stale', cause: 'changed' });
      this.#isRereading = false;
      if (!(await this.#claim(plan))) return void this.follow(startedAt);
      if (!isPlanAsSeen(this.intent.seen, plan)) return await this.fail('The plan changed before this was sent.');
      if (this.#isOver) return;
      const { action, planPath, feedback, actionId } = this.intent;
      const { conversations } = this.#db;
      const { executionId } = await (action === 'approve'
        ? conversations.approvePlan(planPath, { actionId })
        : conversations.rejectPlan(planPath, feedback, { actionId }));
      if (!this.#isOver) this.#owner.save(executionId);
      void this.follow(this.#db.environment.now(), executionId);
    } catch (error) {
      if (isError(error, 'signed-out')) return;
      if (this.#isRereading) return this.#end({ state: 'failed', reason: `Nothing was sent. ${messageOf(error)}` });
      if (!isError(error, 'unreachable')) return await this.fail(messageOf(error));
      this.report({ state: 'unconfirmed' });
      await this.#db.sync.refreshQuietly(this.intent.conversationPath);
    }
  }

  /** Waits for the card to change. A failed job raises no event, so its execution is polled. */
  async follow(sentAt: number, executionId?: string): Promise<void> {
    const { timings, closed, environment, sync, sql } = this.#db;
    const isDue = (): boolean => environment.now() - sentAt < timings.confirmation;
    if (isDue() || executionId) this.report({ state: 'accepted' });
    if (!this.#plan()?.requiresApproval) await sync.refreshQuietly(this.intent.conversationPath);
    if (!this.#plan()?.requiresApproval) return this.#settle(this.#plan());
    for (let round = 1; isDue() || (round === 1 && executionId); round++) {
      await sleep(retryDelay(timings.retry, round), closed);
      if (this.#isOver || closed.aborted) return;
      const reason = executionId && (await jobFailure(sql, PLAN_HANDLER, executionId).catch(() => undefined));
      // After the job's result, so that a job refused as "already decided" is seen for what it is.
      const isFresh = await sync.refresh(this.intent.conversationPath).then(
        () => true,
        () => false,
      );
      if (isFresh && !this.#plan()) return this.#settle(undefined);
      if (isFresh && reason) return this.fail(reason);
    }
    this.report({ state: 'unconfirmed' });
  }

  /** Ends the attempt if the stored plan has the answer. */
  checkOutcome(): void {
    const plan = this.#plan();
    if (!plan) return;
    const failed = plan.failedDecision;
    if (!plan.requiresApproval) this.#settle(plan);
    else if (failed && failed.note.actionId === this.intent.actionId)
      this.#end({ state: 'failed', reason: failed.reason });
  }

  #plan(): PlanProjection | undefined {
    return this.#db.plans.plan(this.intent.conversationPath, this.intent.cardId);
  }

  async #reread(): Promise<void> {
    // A message that the decision overtook would count as an instruction to carry the plan out.
    await outboxOf(this.#db).unsent.whenNoneInFlight(this.intent.conversationPath);
    const plan = this.#plan();
    const hasDetails = plan && plan.details !== 'unreadable';
    await Promise.all([
      this.#db.sync.refresh(this.intent.conversationPath),
      this.#db.sync.whenListening(this.intent.conversationPath),
      hasDetails && loadPlanDetails(this.#db, plan),
    ]);
  }

  /** Writes the note. False when another decision stands there, which is then the one to follow. */
  async #claim(plan: PlanProjection): Promise<boolean> {
    const intent = {
      ...this.intent,
      attempt: Math.max(this.intent.attempt, (plan.failedDecision?.note.attempt ?? 0) + 1),
    };
    this.intent = intent;
    const standing = plan.note ?? (await this.#db.notes.add(intent).catch(ignoring('denied')));
    if (standing?.kind !== 'decision') return true;
    const isOurs = standing.actionId === intent.actionId;
    const isSameWish = standing.action === intent.action && standing.feedback === intent.feedback;
    if (!isOurs && !isSameWish) this.#lost = { state: 'stale', cause: 'decided', action: intent.action };
    this.intent = standing;
    if (!isOurs && !this.#isOver) this.#owner.save();
    this.#db.sync.publish({ notes: [standing] });
    return isOurs;
  }

  #settle(plan: PlanProjection | undefined): void {
    const { action, actionId, feedback } = this.intent;
    const isOthers = plan?.note
      ? plan.note.actionId !== actionId && plan.note.feedback !== feedback
      : this.#isRereading;
    const isConfirmed = plan && tookEffect({ action, actionId }, plan) && !isOthers;
    this.#end(isConfirmed ? { state: 'confirmed' } : { state: 'stale', cause: plan ? 'decided' : 'gone' });
  }

  /** Records the failure, so that every tab knows that this decision may be superseded. */
  async fail(reason: string): Promise<void> {
    if (this.#isOver) return;
    const { conversationPath, cardId, attempt } = this.intent;
    const note = this.#plan()?.note
      ? await this.#db.notes.add({ kind: 'failure', conversationPath, cardId, attempt, reason }).catch(() => null)
      : undefined;
    // Without that record the decision still stands, and all that is left is to send it again.
    if (note === null) return this.report({ state: 'unconfirmed' });
    if (note) this.#db.sync.publish({ notes: [note] });
    this.#end({ state: 'failed', reason });
  }

  #end(progress: Progress): void {
    if (this.#isOver) return;
    this.report(progress);
    this.abandon();
    this.#owner.end();
  }
}
