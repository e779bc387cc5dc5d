import { expect, it } from 'vitest';
import { revise } from './revise.ts';
import { playbookScript } from './script.ts';

const plan = {
  title: 'Ship',
  tasks: ['Build image', 'Run migrations', 'Announce release'].map((title) => ({ title })),
};
const shown = ({ tasks }) => tasks.map(({ title, priority }) => (priority ? `${title}!${priority}` : title)).join(', ');

it.each([
  ['Skip step 2', 'Build image, Announce release'],
  ["Don't announce it", 'Build image, Run migrations'],
  ['Drop the first task and add a smoke test.', 'Run migrations, Announce release, A smoke test!high'],
  ['Run the migrations first', 'Run migrations, Build image, Announce release'],
  ['Make task 3 low priority', 'Build image, Run migrations, Announce release!low'],
  ['Rename task 1 to "Build the last image"', 'Build the last image, Run migrations, Announce release'],
  ['Drop task 1\nTask 2 ("Run migrations"): only at night', 'Run migrations (only at night), Announce release'],
  ['Too risky', 'Follow up: Too risky!high, Build image, Run migrations, Announce release'],
])('"%s" shows in the revision', (feedback, expected) => {
  expect(shown(revise(plan, feedback))).toBe(expected);
});

it('never leaves a plan empty, or unchanged', () => {
  expect(revise(plan, 'Drop task 1. Drop task 2. Drop task 3.').tasks).toHaveLength(1);
  expect(revise(plan, '').tasks).toHaveLength(4);
});

it("reads RaisinDB's wording, and asks for the task ids when its history lacks them", () => {
  const script = playbookScript({ mode: 'step_by_step', plans: [plan] });
  const proposal = [
    { role: 'user', content: 'Plan' },
    {
      role: 'assistant',
      content: '',
      tool_calls: [{ id: 'c', function: { name: 'create-plan', arguments: JSON.stringify(plan) } }],
    },
    { role: 'tool', tool_call_id: 'c', content: '""' },
  ];
  const next = (content) =>
    script({ messages: [...proposal, { role: 'user', content }, { role: 'system', content: 'A hint' }] }).toolCalls[0];
  const rejection = "I'd like to reject this plan. Skip step 2\n\nPlease revise the plan based on this feedback.";
  expect(shown(next(rejection).arguments)).toBe('Build image, Announce release');
  expect(next('The plan "Ship" has been approved. Go.').name).toBe('get-plan-status');
});
