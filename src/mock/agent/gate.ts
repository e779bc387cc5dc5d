import type { StoredNode } from '../types.ts';
import type { Chat } from './chat.ts';
import { isOpenTask, Plan } from './plan.ts';

const PLAN_FIRST = 'Plan first: call create-plan and wait for the operator to approve it.';
const STEP_OVER = 'This step is over. Sum it up and stop: the operator decides when the next task runs.';

/** Thrown in place of a call that the operator has not allowed. */
export class Refusal extends Error {}

/** What one turn may do. It rests on stored approvals alone, never on what the model says. */
export class Gate {
  /** The plan whose approval this turn acts on. */
  readonly #approvedPlanId: string | undefined;
  /** In step_by_step, the one task this turn may work on. */
  readonly #stepTaskId: string | undefined;
  #hasProposed = false;
  private readonly chat: Chat;

  /** A message written before the approval is no instruction to carry the plan out, however late its turn comes. */
  constructor(chat: Chat, askedAt: string) {
    this.chat = chat;
    const plan = chat.isGated ? Plan.latest(chat) : undefined;
    const isApproved = plan?.status === 'in_progress' && (plan.node.properties.approved_at ?? '') < askedAt;
    this.#approvedPlanId = isApproved ? plan.node.id : undefined;
    this.#stepTaskId = isApproved && chat.mode === 'step_by_step' ? plan.nextTask?.id : undefined;
  }

  get hasProposed(): boolean {
    return this.#hasProposed;
  }

  /** Whether this turn finished its step and left tasks to continue with. */
  get isPausedAfterStep(): boolean {
    const plan = this.#stepTaskId === undefined ? undefined : Plan.latest(this.chat);
    return plan?.status === 'in_progress' && plan.nextTask?.id !== this.#stepTaskId;
  }

  allowProposal(): void {
    if (!this.chat.isGated) return;
    if (this.#hasProposed) throw new Refusal('Refused: a plan is already waiting for approval.');
    this.#hasProposed = true;
  }

  allowPlanChange(): void {
    if (this.chat.isGated) this.#approvedPlan();
  }

  allowTaskUpdate(task: StoredNode): void {
    if (!this.chat.isGated) return;
    const plan = this.#approvedPlan();
    if (!isOpenTask(task)) throw new Refusal('Refused: that task is finished and cannot be reopened.');
    if (this.chat.mode !== 'step_by_step') return;
    const step = this.#step(plan);
    if (task.id !== step.id) throw new Refusal(`Refused: this step covers only the task "${step.properties.title}".`);
  }

  allowWork(): void {
    if (!this.chat.isGated) return;
    const plan = this.#approvedPlan();
    if (this.chat.mode === 'step_by_step' && this.#step(plan).properties.status !== 'in_progress') {
      throw new Refusal("Refused: tools run only inside a step. First set the plan's next task to in_progress.");
    }
  }

  #approvedPlan(): Plan {
    const plan = Plan.latest(this.chat);
    if (plan?.status === 'in_progress' && plan.node.id === this.#approvedPlanId) return plan;
    if (plan?.status === 'completed') throw new Refusal(`Refused: the approved plan is finished. ${PLAN_FIRST}`);
    if (plan?.status === 'in_progress') throw new Refusal('Refused: this turn began before the plan was approved.');
    throw new Refusal(`Refused: no plan is approved. ${PLAN_FIRST}`);
  }

  #step(plan: Plan): StoredNode {
    const step = plan.nextTask;
    if (!step || step.id !== this.#stepTaskId) throw new Refusal(`Refused. ${STEP_OVER}`);
    return step;
  }
}
