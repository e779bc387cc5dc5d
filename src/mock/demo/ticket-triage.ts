import { z } from 'zod';
import { table } from '../playbook/markdown.ts';
import { type DemoAgent, defineTool, demoData } from './demo-agent.ts';

interface Ticket {
  id: number;
  subject: string;
  state: string;
}

const tickets = demoData<Ticket[]>('tickets', [
  { id: 812, subject: 'Checkout fails with a saved card', state: 'new' },
  { id: 813, subject: 'Invoice shows the wrong VAT rate', state: 'new' },
  { id: 814, subject: 'Cannot pay with my stored card', state: 'new' },
  { id: 815, subject: 'Dark mode for the dashboard', state: 'new' },
]);

function setState(all: Ticket[], id: number, state: string): object {
  const ticket = all.find((each) => each.id === id);
  if (!ticket) return { error: `There is no ticket #${id}.` };
  ticket.state = state;
  return { summary: `#${id} is ${state}.`, ticket };
}

const tools = [
  defineTool({
    name: 'list-tickets',
    title: 'List tickets',
    description: 'Returns the support tickets with their state.',
    inputSchema: z.object({}),
    readOnly: true,
    execute: (_, step) => ({ tickets: tickets.read(step) }),
  }),
  defineTool({
    name: 'route-ticket',
    title: 'Route ticket',
    description: 'Hands a ticket to a team.',
    inputSchema: z.object({ id: z.int(), team: z.enum(['Payments', 'Billing', 'Product']) }),
    execute: ({ id, team }, step) => tickets.change(step, (all) => setState(all, id, `with ${team}`)),
  }),
  defineTool({
    name: 'merge-ticket',
    title: 'Merge ticket',
    description: 'Closes a ticket as a duplicate of another.',
    inputSchema: z.object({ id: z.int(), into: z.int() }),
    execute: ({ id, into }, step) => tickets.change(step, (all) => setState(all, id, `merged into #${into}`)),
  }),
];

const route = (id: number, team: string) => ({ name: 'route-ticket', arguments: { id, team } });

export const ticketTriage: DemoAgent = {
  name: 'ticket-triage',
  title: 'Ticket Triage',
  description: 'Routes support tickets by itself. You watch, and nothing waits for you.',
  tools,
  playbook: {
    mode: 'automatic',
    plans: [
      {
        prompt: "Plan and run today's triage",
        title: "Triage today's tickets",
        description: 'Route three tickets to their teams and merge one duplicate.',
        reasoning: 'Two customers cannot pay, so that goes first. Routing is easy to undo, and needs no approval.',
        tasks: [
          {
            title: 'Route #812 to Payments',
            description: 'Checkout fails with a saved card.',
            priority: 'urgent',
            call: route(812, 'Payments'),
          },
          {
            title: 'Merge #814 into #812',
            description: 'The same fault, from a second customer.',
            priority: 'normal',
            call: { name: 'merge-ticket', arguments: { id: 814, into: 812 } },
          },
          {
            title: 'Route #813 to Billing',
            description: 'An invoice has the wrong VAT rate.',
            priority: 'high',
            call: route(813, 'Billing'),
          },
          {
            title: 'Route #815 to Product',
            description: 'A request for dark mode.',
            priority: 'low',
            call: route(815, 'Product'),
          },
        ],
      },
    ],
    answers: [
      {
        prompt: 'List the tickets',
        keywords: /\btickets?\b/i,
        call: { name: 'list-tickets' },
        reply: (result: { tickets: Ticket[] }) =>
          table(
            ['Ticket', 'Subject', 'State'],
            result.tickets.map(({ id, subject, state }) => [`#${id}`, subject, state]),
          ),
      },
    ],
  },
};
