import { z } from 'zod';
import type { TaskDraft } from '../models/types.ts';
import { table } from '../playbook/markdown.ts';
import type { PlaybookTask } from '../playbook/types.ts';
import { type DemoAgent, defineTool, demoData } from './demo-agent.ts';

interface Shift {
  day: string;
  slot: string;
  hours: string;
  assignee: string | null;
}

const STAFF = ['Ana', 'Ben', 'Chloe', 'Dev', 'Priya'] as const;
const staffIn = (text: string): string[] => text.match(new RegExp(`\\b(${STAFF.join('|')})\\b`, 'g')) ?? [];

const board = demoData<{ shifts: Shift[]; version: number }>('shifts', {
  version: 0,
  shifts: [
    { day: 'Monday', slot: 'morning', hours: '07:00-15:00', assignee: null },
    { day: 'Tuesday', slot: 'morning', hours: '07:00-15:00', assignee: 'Dev' },
    { day: 'Wednesday', slot: 'evening', hours: '15:00-23:00', assignee: null },
    { day: 'Thursday', slot: 'morning', hours: '07:00-15:00', assignee: 'Ana' },
    { day: 'Friday', slot: 'evening', hours: '15:00-23:00', assignee: null },
    { day: 'Saturday', slot: 'morning', hours: '08:00-14:00', assignee: 'Dev' },
  ],
});

const tools = [
  defineTool({
    name: 'list-shifts',
    title: 'List shifts',
    description: "Returns next week's shifts with their hours and assignee.",
    inputSchema: z.object({ day: z.string().optional().describe('A weekday, such as Monday') }),
    readOnly: true,
    execute({ day }, step) {
      const shifts = board.read(step).shifts.filter((shift) => !day || shift.day === day);
      return shifts.length > 0
        ? { shifts }
        : { error: `There are no shifts on ${day}. The store opens Monday to Saturday.` };
    },
  }),
  defineTool({
    name: 'assign-shift',
    title: 'Assign shift',
    description: "Gives a day's shift to a member of staff, in place of whoever had it.",
    inputSchema: z.object({ day: z.string(), assignee: z.enum(STAFF) }),
    execute: ({ day, assignee }, step) =>
      board.change(step, ({ shifts }) => {
        const shift = shifts.find((each) => each.day === day);
        if (!shift) return { error: `There is no shift on ${day}.` };
        const previous = shift.assignee;
        shift.assignee = assignee;
        return { summary: `${assignee} works ${day} ${shift.hours}.`, shift, previous };
      }),
  }),
  defineTool({
    name: 'publish-rota',
    title: 'Publish rota',
    description: 'Publishes the board as a new version of the rota.',
    inputSchema: z.object({}),
    execute: (_, step) =>
      board.change(step, (data) => {
        const open = data.shifts.filter(({ assignee }) => !assignee).length;
        const covered = data.shifts.length - open;
        return {
          summary: `Rota v${++data.version} is published, with ${covered} of ${data.shifts.length} shifts covered.`,
          open,
        };
      }),
  }),
];

function assign(
  day: string,
  slot: string,
  assignee: string,
  priority: TaskDraft['priority'],
  description: string,
): PlaybookTask {
  return {
    title: `Assign ${day} ${slot} to ${assignee}`,
    description,
    priority,
    call: ({ title }) => ({ name: 'assign-shift', arguments: { day, assignee: staffIn(title)[0] ?? assignee } }),
  };
}

const publish: PlaybookTask = {
  title: 'Publish the rota',
  description: 'Make the updated board the version that staff see.',
  priority: 'low',
  call: { name: 'publish-rota' },
};

const shiftTable = ({ shifts }: { shifts: Shift[] }): string =>
  `${shifts.filter(({ assignee }) => !assignee).length} of ${shifts.length} shifts are open.\n\n` +
  table(
    ['Day', 'Hours', 'Assignee'],
    shifts.map(({ day, hours, assignee }) => [day, hours, assignee ?? '**Open**']),
  );

export const shiftPlanner: DemoAgent = {
  name: 'shift-planner',
  title: 'Shift Planner',
  description: "Fills the store's rota. You approve the plan once, and it runs to the end.",
  tools,
  playbook: {
    mode: 'approve_then_auto',
    plans: [
      {
        prompt: "Plan next week's open shifts",
        title: "Cover next week's open shifts",
        description: 'Fill the Monday, Wednesday and Friday gaps without overtime, then publish the rota.',
        reasoning:
          'Monday comes first, because nobody could open the store. Each gap goes to someone who is off the day before.',
        tasks: [
          assign('Monday', 'morning', 'Ana', 'urgent', 'The opening shift, 07:00-15:00. It needs a key holder.'),
          assign(
            'Wednesday',
            'evening',
            'Ben',
            'normal',
            'The weekly delivery arrives at 18:00 and has to be signed for.',
          ),
          assign('Friday', 'evening', 'Chloe', 'high', 'The busiest shift of the week, 15:00-23:00, with cashing up.'),
          publish,
        ],
      },
      {
        prompt: "Plan cover for Dev's sick leave",
        title: "Cover Dev's sick leave",
        description: 'Hand over the Tuesday and Saturday shifts, and publish the change.',
        reasoning: 'The two shifts go to different people, so that nobody goes over their contracted hours.',
        tasks: [
          assign('Tuesday', 'morning', 'Priya', 'high', 'Stocktaking starts at 07:00 and cannot be moved.'),
          assign('Saturday', 'morning', 'Ben', 'normal', 'The short weekend shift, 08:00-14:00.'),
          publish,
        ],
      },
    ],
    answers: [
      {
        prompt: 'Show the shift board',
        keywords: /\b(shifts?|board|rota)\b/i,
        call: { name: 'list-shifts' },
        reply: shiftTable,
      },
      {
        prompt: 'Who works on Sunday?',
        call: { name: 'list-shifts', arguments: { day: 'Sunday' } },
        reply: shiftTable,
      },
    ],
    amend(task, note) {
      const [current] = staffIn(task.title);
      const wanted = staffIn(note).find((name) => name !== current);
      return current && wanted ? { ...task, title: task.title.replace(current, wanted) } : undefined;
    },
  },
};
