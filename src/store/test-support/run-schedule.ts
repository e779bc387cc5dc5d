import { setTimeout as pause } from 'node:timers/promises';
import { expect, vi } from 'vitest';
import { canDecide } from '../../domain/decision.ts';
import { nodeName } from '../../domain/paths.ts';
import { furthestStatus, isOpenTask } from '../../domain/plan.ts';
import { stakeOf } from '../../domain/situation.ts';
import { DEMO_ACCOUNT, startMock } from '../../mock/index.ts';
import { ConversationStore } from '../conversation-store.ts';
import { decisionsOf } from '../decisions.ts';
import { outboxOf } from '../outbox.ts';
import { stopAgent } from '../stop-agent.ts';
import { retryTurn, startTask } from '../work-actions.ts';
import { describeBackend, expectNothingLost, expectNothingTwice } from './backend-checks.ts';
import { fakeBrowser, QUICK_TIMINGS } from './fake-browser.ts';
import { PROMPT } from './fault-schedule.ts';

const SETTLE = { timeout: 30_000, interval: 25 };

/** What a person would see, without what only a live page can know (durations, and how its own clicks fared). */
function visible({ db, store }) {
  const { messages, plans, timeline, isStreaming, isLoading, work } = store.getSnapshot();
  return {
    isLoading,
    isStreaming,
    messages: messages.map(({ id, content }) => [id, content]),
    plans: plans.map(({ key, status, tasks, phase, note, revision }) => ({
      ...{ key, status, revision, phase: phase?.name, next: phase?.next?.title, note: note?.actionId },
      tasks: tasks.map((task) => [task.title, task.status]),
    })),
    rows: timeline
      .filter(({ kind }) => kind !== 'unsent')
      .map((row) => [row.kind, row.source, row.text ?? row.outcome ?? row.plan?.key ?? row.message?.id]),
    failure: work.failure?.key,
    queue: db.plans.state.getState().queue.map(({ id, kind }) => [id, kind]),
  };
}

function advance({ db, store }) {
  const { plans, work } = store.getSnapshot();
  const plan = plans.at(-1);
  // As on screen: while a plan is at stake, only a step's message has a Retry.
  const canRetry = ({ state, clientId }) =>
    state === 'failed' && (stakeOf(work) === '' || clientId.startsWith('step-'));
  const failed = outboxOf(db).unsent.all().find(canRetry);
  if (failed) return outboxOf(db).retry(failed.clientId);
  if (work.failure) return retryTurn(db, work.failure).catch(() => undefined);
  if (!plan) return undefined;
  const decision = decisionsOf(db).of(plan);
  if (decision?.state === 'unconfirmed') return decisionsOf(db).retry(plan);
  if (canDecide(plan, decision)) return store.approvePlan(plan.planPath);
  if (plan.phase?.name === 'paused') return startTask(db, plan, plan.phase.next);
  return plan.phase?.canRunTasks ? startTask(db, plan, plan.tasks.find(isOpenTask)) : undefined;
}

function reject({ db, store }) {
  const plan = store.getSnapshot().plans.at(-1);
  if (!plan) return undefined;
  return canDecide(plan, decisionsOf(db).of(plan))
    ? store.rejectPlan(plan.planPath, 'Drop task 1')
    : decisionsOf(db).giveUp(plan);
}

/** Plays one schedule with two tabs against a fresh mock, ends the faults, and checks the three promises. */
export async function runSchedule({ agent, opening, steps }) {
  const mock = await startMock({ faults: true, chunkDelayMs: 0 });
  const browser = fakeBrowser(mock.url, { timings: QUICK_TIMINGS });
  const opened = [];
  const movedBackwards = [];
  const written = [];
  const writtenBeforeApproval = [];
  function write({ store }) {
    const text = `Remark ${written.length + 1}`;
    written.push(text);
    if (agent === 'release-manager' && !store.getSnapshot().plans.some(({ phase }) => phase))
      writtenBeforeApproval.push(text);
    // The composer gets the text back.
    store.sendMessage(text).catch(() => written.splice(written.indexOf(text), 1, undefined));
  }

  async function openTab(options, from = browser) {
    const tab = await from.connect(DEMO_ACCOUNT);
    const store = new ConversationStore({ database: tab.db, watchdogIntervalMs: 80, ...options });
    const statuses = new Map();
    store.subscribe(({ plans }) => {
      for (const { key, status } of plans) {
        if (furthestStatus(statuses.get(key) ?? status, status) !== status)
          movedBackwards.push([statuses.get(key), status]);
        statuses.set(key, status);
      }
    });
    if (options.conversationPath) void store.loadMessages();
    const close = () => {
      store.destroy();
      tab.close();
    };
    opened.push(close);
    return { ...tab, store, close };
  }

  try {
    const tabs = [await openTab({ createOptions: { participant: `/agents/${agent}` } })];
    const conversationPath = tabs[0].store.path;
    for (const { fault } of opening) mock.faults.add(fault);
    await tabs[0].store.sendMessage(PROMPT);
    tabs.push(await openTab({ conversationPath }));
    // Most schedules should get as far as a decision; under some faults the plan never comes.
    await vi
      .waitUntil(() => tabs[0].store.getSnapshot().plans.length, { timeout: 300, interval: 5 })
      .catch(() => undefined);

    for (const { step, pauseMs } of steps) {
      const chosen = step.tab === 'both' ? tabs : [tabs[step.tab]];
      if (step.type === 'fault') mock.faults.add(step.fault);
      else if (step.type === 'advance') chosen.forEach(advance);
      else if (step.type === 'reject') chosen.forEach(reject);
      else if (step.type === 'write') chosen.forEach(write);
      else if (step.type === 'stop') void stopAgent(chosen[0].db, chosen[0].store).catch(() => undefined);
      else if (step.type === 'race') void Promise.all([advance(tabs[0]), reject(tabs[1])]);
      else if (step.type === 'reload' || step.type === 'restart') {
        // A refresh that is cut off cannot be repeated and ends the session, which is tested on its own.
        await Promise.all(tabs.map(({ db }) => db.sql.run('openCards', ['/']).catch(() => undefined)));
        if (step.type === 'restart') await mock.restart();
        else {
          tabs[step.tab].close();
          tabs[step.tab] = await openTab({ conversationPath });
        }
      } else mock.faults[step.type]();
      await pause(pauseMs);
    }

    mock.faults.clear();
    // The one thing asked of the operator: to press Retry on a first message that never got out.
    await vi.waitFor(() => {
      for (const { db } of tabs) {
        const [entry] = outboxOf(db)
          .unsent.all()
          .filter(({ content }) => content === PROMPT);
        if (entry?.state === 'failed') void outboxOf(db).retry(entry.clientId);
      }
      expect(mock.inspect.messages(nodeName(conversationPath))).not.toEqual([]);
    }, SETTLE);
    await vi.waitFor(() => {
      for (const { db } of tabs) {
        // A message rightly waits for as long as a decision is unconfirmed.
        const isUndecided = db.plans.work(conversationPath).plans.some((plan) => plan.requiresApproval && plan.note);
        const isPending = ({ state }) => state === 'sending' || (state === 'waiting' && !isUndecided);
        expect(outboxOf(db).unsent.all().filter(isPending)).toEqual([]);
        expect([...db.decisionStates.getState().values()].filter(({ state }) => state === 'sending')).toEqual([]);
      }
    }, SETTLE);
    await mock.idle();
    // A socket that loses frames while it stays open says so only by reconnecting, as a real one does.
    const lostFrames = [...opening, ...steps.map(({ step }) => step)].some(
      ({ fault }) => fault?.kind === 'drop-node-event',
    );
    if (lostFrames) mock.faults.cutSockets();

    // Node's fetch may still hold a connection from before a restart.
    const fresh = await vi.waitFor(
      () => openTab({ conversationPath }, fakeBrowser(mock.url, { timings: QUICK_TIMINGS })),
      SETTLE,
    );
    await vi.waitFor(() => {
      const truth = visible(fresh);
      expect(fresh.db.sync.state.getState().hasLoaded).toBe(true);
      expect(truth).toMatchObject({ isLoading: false, isStreaming: false });
      expect(
        truth.plans.filter(({ phase }) => phase === 'running'),
        'running with the backend idle',
      ).toEqual([]);
      expect(truth.messages).toHaveLength(mock.inspect.messages(nodeName(conversationPath)).length);
      for (const tab of tabs) expect(visible(tab)).toEqual(truth);
    }, SETTLE);
    expect(movedBackwards).toEqual([]);
    expectNothingTwice(mock, nodeName(conversationPath), agent, writtenBeforeApproval);
    expectNothingLost(mock, nodeName(conversationPath), written, tabs);
    return { decisions: mock.inspect.planActions().length, toolRuns: mock.inspect.toolRuns().length };
  } catch (error) {
    console.error(describeBackend(mock));
    throw error;
  } finally {
    for (const close of opened) close();
    await mock.close();
  }
}
