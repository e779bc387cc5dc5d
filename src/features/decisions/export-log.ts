import { stringify } from 'csv-stringify/browser/esm/sync';
import { type LogEntry, OUTCOME_LABELS } from '../../domain/decision-log.ts';
import { nodeName } from '../../domain/paths.ts';
import { toDate } from '../../domain/time.ts';
import { revealInvisible } from '../../ui/visible-text/reveal-invisible.ts';

const COLUMNS = [
  'Time (UTC)',
  'Decided by',
  'Decision',
  'Agent',
  'Plan',
  'Feedback',
  'Tasks',
  'Outcome',
  'Failure',
  'Conversation',
];

/** With a byte order mark and CRLF for Excel, and every cell that could be a formula escaped. */
export function toCsv(entries: readonly LogEntry[]): string {
  const rows = entries.map((entry) =>
    [
      toDate(entry.at).toISOString().slice(0, 19).replace('T', ' '),
      entry.decidedBy,
      entry.action,
      entry.agentName,
      entry.title,
      entry.feedback,
      entry.tasks.map((task, index) => `${index + 1}. ${task.title}`).join('\n'),
      OUTCOME_LABELS[entry.outcome],
      entry.failure,
      nodeName(entry.conversationPath),
    ].map((cell) => revealInvisible(cell?.trim() ?? '')),
  );
  return stringify([COLUMNS, ...rows], { bom: true, record_delimiter: 'windows', escape_formulas: true, quoted: true });
}

export function toJson(entries: readonly LogEntry[]): string {
  const decisions = entries.map(({ at, tasks, ...entry }) => ({
    time: toDate(at).toISOString(),
    ...entry,
    tasks: tasks.map(({ title, description, priority }) => ({ title, description, priority })),
  }));
  return JSON.stringify({ format: 'countersign-decisions', version: 1, decisions }, null, 2);
}
