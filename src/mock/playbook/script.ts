import { isPlanningTool } from '../../domain/agent.ts';
import { feedbackIn, isApproval, isContinue } from '../models/operator-messages.ts';
import type { PlanDraft, Script, ScriptedRound } from '../models/types.ts';
import { revise } from './revise.ts';
import { isOpen, runTasks } from './run-tasks.ts';
import { readSituation, type Situation } from './situation.ts';
import type { Playbook, PlaybookAnswer } from './types.ts';

const isSame = (a: string | undefined, b: string): boolean => a?.toLowerCase() === b.toLowerCase();

export function starterPromptsOf({ plans, answers = [] }: Playbook): string[] {
  return [...plans, ...answers].flatMap(({ prompt }) => prompt ?? []);
}

function propose({ title, description, reasoning, tasks }: PlanDraft): ScriptedRound {
  const drafts = tasks.map((task) => ({ title: task.title, description: task.description, priority: task.priority }));
  return {
    thought: reasoning,
    toolCalls: [{ name: 'create-plan', arguments: { title, description, reasoning, tasks: drafts } }],
  };
}

function planning(playbook: Playbook, { prompt, plan, turn }: Situation): ScriptedRound | undefined {
  const feedback = feedbackIn(prompt);
  const named = playbook.plans.find((each) => isSame(each.prompt, prompt));
  const draft = named ?? playbook.plans[0];
  if (!draft || (feedback === undefined && !named && !/^plan/i.test(prompt))) return undefined;
  if (turn.length === 0)
    return propose(feedback === undefined ? draft : revise(plan ?? draft, feedback, playbook.amend));
  return playbook.mode === 'automatic' ? undefined : { text: 'The plan is waiting for your approval.' };
}

function working(playbook: Playbook, { prompt, plan, turn, hasUpdatedTasks }: Situation): ScriptedRound | undefined {
  const number = Number(/^run (?:task|step) (\d+)/i.exec(prompt)?.[1]);
  const isManual = playbook.mode === 'manual';
  const isPaused =
    playbook.mode === 'step_by_step' && (plan ? plan.isApproved && plan.tasks.some(isOpen) : hasUpdatedTasks);
  const isUnderWay = turn.some(({ name }) => isPlanningTool(name));
  if (!(number || isApproval(prompt) || isContinue(prompt) || isPaused || isUnderWay)) return undefined;

  // A long history is cut off, and a manual approval leaves no message in it.
  const isKnown = plan?.tasks[0]?.id !== undefined && (plan.isApproved || isManual);
  if (!isKnown && !turn.some(({ name }) => name === 'get-plan-status'))
    return { toolCalls: [{ name: 'get-plan-status' }] };
  if (!plan || !isKnown) return { text: 'There is no approved plan to work on.' };
  const chosen = isManual ? plan.tasks[number - 1] : undefined;
  if (isManual && !chosen) return { text: `Tell me which task to run, from 1 to ${plan.tasks.length}.` };
  return runTasks(playbook, plan, chosen);
}

function answering({ call, reply }: PlaybookAnswer, { turn: [exchange] }: Situation): ScriptedRound {
  if (call && !exchange) return { thought: `I will look this up with ${call.name}.`, toolCalls: [call] };
  if (exchange?.error) return { text: `I could not find that out. \`${exchange.name}\` said:\n\n> ${exchange.error}` };
  if (typeof reply === 'string') return { text: reply };
  return {
    text:
      exchange && exchange.result === undefined ? `\`${exchange.name}\` returned nothing.` : reply(exchange?.result),
  };
}

function unscripted(playbook: Playbook): ScriptedRound {
  const prompts = starterPromptsOf(playbook).map((prompt) => `- ${prompt}`);
  return { text: `I am a scripted model and have no script for that. Try one of these:\n\n${prompts.join('\n')}` };
}

/** A model that plans, revises and runs tasks from a playbook. It keeps no state, so it can serve any backend. */
export function playbookScript(playbook: Playbook): Script {
  return ({ messages }) => {
    const situation = readSituation(messages);
    const { prompt, turn } = situation;
    const setback = turn.find(({ name, error }) => error && isPlanningTool(name));
    if (setback) return { text: `I cannot go on. \`${setback.name}\` said:\n\n> ${setback.error}` };
    const round = planning(playbook, situation) ?? working(playbook, situation);
    if (round) return round;
    const { answers = [] } = playbook;
    const answer =
      answers.find((each) => isSame(each.prompt, prompt)) ?? answers.find(({ keywords }) => keywords?.test(prompt));
    return answer ? answering(answer, situation) : unscripted(playbook);
  };
}
