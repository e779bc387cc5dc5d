import { expect } from 'vitest';
import { nodeName } from '../../domain/paths.ts';
import { outboxOf } from '../outbox.ts';
import { PROMPT } from './fault-schedule.ts';

const duplicatesIn = (values) => values.filter((value, index) => values.indexOf(value) !== index);

export function expectNothingTwice(mock, id, agent, mayCrossApproval) {
  const stored = mock.inspect.messages(id).map(({ properties }) => properties);
  const sent = stored.filter(({ role }) => role === 'user');
  expect(duplicatesIn(sent.map((message) => message.client_id)), 'messages stored twice').toEqual([]);
  expect(
    sent.filter((message) => message.body.content === PROMPT && !message.client_id.startsWith('retry-')),
  ).toHaveLength(1);
  expect(duplicatesIn(mock.inspect.planActions(id).map(({ planPath }) => planPath)), 'plans decided twice').toEqual([]);
  // A task may be asked for again only after a turn that failed or was stopped.
  if (stored.some(({ data }) => ['error', 'stopped'].includes(data?.finish_reason))) return;
  const worked = mock.inspect.toolRuns(id).flatMap(({ taskTitle }) => taskTitle ?? []);
  expect(duplicatesIn(worked), 'tasks whose tool ran twice').toEqual([]);
  // Nothing can order a message from one tab and an approval from another, when both are on their way at once.
  const decidedAt = mock.inspect.notes()[0]?.created_at;
  if (sent.some((one) => mayCrossApproval.includes(one.body.content) && one.created_at > decidedAt)) return;
  const asked = sent.flatMap(({ client_id }) => client_id.match(/^step-.*-(?=\d+$)/) ?? []);
  expect(duplicatesIn(asked), 'tasks asked for twice').toEqual([]);
  if (agent !== 'release-manager' && agent !== 'migration-advisor') return;
  const done = mock.inspect.plans(id).flatMap(({ tasks }) => tasks.filter(({ status }) => status === 'completed'));
  const approvals =
    agent === 'release-manager' ? mock.inspect.planActions(id).filter(({ action }) => action === 'approve') : [];
  expect(done, 'one task for each press').toHaveLength(approvals.length + asked.length);
}

export function expectNothingLost(mock, id, written, tabs) {
  const stored = mock.inspect
    .messages(id)
    .filter(({ properties }) => properties.role === 'user' && !properties.client_id.startsWith('retry-'))
    .map(({ properties }) => properties.body.content);
  const kept = tabs.flatMap(({ db }) =>
    outboxOf(db)
      .unsent.all()
      .map(({ content }) => content),
  );
  expect(duplicatesIn(stored.filter((text) => written.includes(text))), 'typed once and stored twice').toEqual([]);
  expect(
    written.filter((text) => text && !stored.includes(text) && !kept.includes(text)),
    'typed and lost',
  ).toEqual([]);
}

/** A failure cannot be replayed exactly, so it comes with what the backend held. */
export function describeBackend(mock) {
  const stored = mock.inspect.conversations().flatMap(({ path }) => mock.inspect.messages(nodeName(path)));
  const messages = stored.map(({ properties: { created_at, client_id, message_type, body, data } }) =>
    [created_at, client_id ?? message_type, data?.finish_reason, body.content.slice(0, 60)].join(' '),
  );
  const notes = mock.inspect.notes().map(({ created_at, path }) => `${created_at} ${nodeName(path)}`);
  return ['The backend holds:', ...[...messages, ...notes].sort()].join('\n');
}
