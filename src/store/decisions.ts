import { canDecide, type Decision, decisionOf, wasNotApplied } from '../domain/decision.ts';
import { NO_FEEDBACK } from '../domain/feedback.ts';
import type { DecisionIntent, PlanAction } from '../domain/note.ts';
import type { PlanProjection } from '../domain/plan.ts';
import type { Database } from './database.ts';
import { DecisionAttempt } from './decision-attempt.ts';
import { savedAttempt, savedAttempts } from './decision-states.ts';
import { feedbackDrafts } from './feedback-drafts.ts';
import type { LocalData } from './local-data.ts';
import { perDatabase } from './per-database.ts';

// A page that closed mid-send finishes the job if it is back this soon. Later, the operator is asked.
const RESUME_WITHIN_MS = 60_000;

export interface DecideOptions {
  feedback?: string;
  closes?: boolean;
}

/** This tab's decisions, and those of other tabs that it has heard of, by card id. */
class Decisions {
  readonly #db: Database;
  readonly #data: LocalData;
  readonly #attempts = new Map<string, DecisionAttempt>();

  constructor(db: Database) {
    this.#db = db;
    this.#data = savedAttempts(db.data);
    const { plans, sync, environment } = db;
    const saved = this.#data.values(savedAttempt).map((entry) => ({ ...entry, attempt: this.#begin(entry.intent) }));
    // Another tab may have finished one of them since the states were first read.
    db.decisionStates.setState((all) => new Map([...all].filter(([cardId]) => this.#attempts.has(cardId))), true);
    const resume = (): void => {
      for (const { attempt, at, executionId } of saved.splice(0)) {
        if (!executionId && environment.now() - at < RESUME_WITHIN_MS) void attempt.send(true);
        else void attempt.follow(at, executionId);
      }
    };
    if (sync.state.getState().hasLoaded) resume();
    else sync.state.subscribe(({ hasLoaded }) => hasLoaded && resume());
    for (const { plan } of plans.state.getState().queue) if (plan) this.#onPlan(plan);
    plans.state.subscribe(({ changed }) => {
      for (const plan of changed.flatMap((path) => plans.work(path).plans)) this.#onPlan(plan);
    });
  }

  of(plan: PlanProjection): Decision | undefined {
    return decisionOf(plan, this.#db.decisionStates.getState().get(plan.key));
  }

  /** `seen` is the plan as it was on screen. Resolves once the decision is with the server, or known not to be. */
  async decide(seen: PlanProjection, action: PlanAction, { feedback, closes }: DecideOptions = {}): Promise<void> {
    const current = this.#db.plans.plan(seen.conversationPath, seen.key) ?? seen;
    const isRepeat =
      this.#attempts.get(seen.key)?.isOurs ?? this.#db.decisionStates.getState().get(seen.key)?.action === action;
    if (isRepeat && !canDecide(current, this.of(current))) return;
    const { title, description, tasks } = seen;
    const intent: DecisionIntent = {
      kind: 'decision',
      conversationPath: seen.conversationPath,
      cardId: seen.key,
      attempt: (current.failedDecision?.note.attempt ?? 0) + 1,
      action,
      actionId: this.#db.newId(),
      feedback: feedback || undefined,
      closes,
      decidedBy: this.#db.user.email,
      agentName: seen.agentName,
      planPath: seen.planPath,
      seen: { title, description, tasks },
    };
    await this.#begin(intent).send();
  }

  /** Sends an unconfirmed decision again, under the same action id. */
  async retry(plan: PlanProjection): Promise<void> {
    const intent = this.#attempts.get(plan.key)?.intent;
    if (intent && this.of(plan)?.state === 'unconfirmed') await this.#begin(intent).send(true);
  }

  /** Makes way for another decision. If this one reaches the server after all, the first to arrive counts. */
  async giveUp(plan: PlanProjection): Promise<void> {
    if (this.of(plan)?.state !== 'unconfirmed') return;
    await this.#attempts.get(plan.key)?.fail('It was given up unconfirmed, and may still do so if the server has it.');
  }

  #begin(intent: DecisionIntent, { isHeardOf = false } = {}): DecisionAttempt {
    const { cardId } = intent;
    this.#attempts.get(cardId)?.abandon();
    const attempt = new DecisionAttempt(this.#db, intent, {
      report: (decision) => {
        if (!isHeardOf && wasNotApplied(decision)) this.#giveFeedbackBack(intent);
        this.#db.decisionStates.setState((all) => new Map(all).set(cardId, decision), true);
      },
      save: (executionId) =>
        this.#data.set(cardId, { intent: attempt.intent, at: this.#db.environment.now(), executionId }),
      end: () => {
        // Another tab may have saved its own attempt there since, which is still on its way.
        const savedId = this.#data.get(cardId, savedAttempt)?.intent.actionId;
        if (savedId === attempt.intent.actionId || savedId === intent.actionId) this.#data.remove(cardId);
        this.#attempts.delete(cardId);
      },
    });
    this.#attempts.set(cardId, attempt);
    return attempt;
  }

  /** The field was emptied when the server took the rejection, and there may be no note to hold the text. */
  #giveFeedbackBack({ cardId, feedback }: DecisionIntent): void {
    const drafts = feedbackDrafts(this.#db.data);
    if (feedback && !drafts.keys().includes(cardId)) drafts.set(cardId, { ...NO_FEEDBACK, comment: feedback });
  }

  #onPlan(plan: PlanProjection): void {
    const attempt = this.#attempts.get(plan.key);
    if (attempt) attempt.checkOutcome();
    else if (plan.requiresApproval && plan.note) {
      const ageMs = (this.#db.serverNow() - plan.note.storedAt) / 1000;
      void this.#begin(plan.note, { isHeardOf: true }).follow(this.#db.environment.now() - ageMs);
    }
  }
}

export const decisionsOf = perDatabase((db) => new Decisions(db));
