import { z } from 'zod';
import { type DemoAgent, defineTool, demoData } from './demo-agent.ts';

const orders = demoData('orders-table', {
  rows: 48_210,
  columns: { id: 'bigint PRIMARY KEY', customer_id: 'bigint NOT NULL', total: 'numeric(10, 2) NOT NULL' } as Record<
    string,
    string
  >,
  indexes: [] as string[],
  snapshots: 0,
});

const column = z.string().regex(/^[a-z][a-z0-9_]*$/);

const tools = [
  defineTool({
    name: 'describe-table',
    title: 'Describe table',
    description: 'Returns the columns, indexes and row count of the orders table.',
    inputSchema: z.object({}),
    readOnly: true,
    execute: (_, step) => orders.read(step),
  }),
  defineTool({
    name: 'take-snapshot',
    title: 'Take snapshot',
    description: 'Takes a snapshot of the orders table.',
    inputSchema: z.object({}),
    execute: (_, step) =>
      orders.change(step, (data) => ({
        summary: `Snapshot ${++data.snapshots} holds ${data.rows.toLocaleString('en')} rows.`,
      })),
  }),
  defineTool({
    name: 'add-column',
    title: 'Add column',
    description: 'Adds a column to the orders table, unless it is there.',
    inputSchema: z.object({ column, type: z.string() }),
    execute: ({ column, type }, step) =>
      orders.change(step, ({ columns }) => {
        if (Object.hasOwn(columns, column)) return { summary: `\`${column}\` was already there.` };
        columns[column] = type;
        return { summary: `Added \`${column} ${type}\`.` };
      }),
  }),
  defineTool({
    name: 'create-index',
    title: 'Create index',
    description: 'Indexes a column of the orders table.',
    inputSchema: z.object({ column }),
    execute: ({ column }, step) =>
      orders.change(step, (data) => {
        if (!Object.hasOwn(data.columns, column)) return { error: `orders has no column ${column}.` };
        data.indexes = [...new Set([...data.indexes, column])];
        return { summary: `\`orders (${column})\` is indexed.` };
      }),
  }),
];

function schemaOf({ columns, indexes, rows }: ReturnType<typeof orders.read>): string {
  const definitions = Object.entries(columns).map(([name, type]) => `  ${name} ${type}`);
  const sql = [
    `CREATE TABLE orders (\n${definitions.join(',\n')}\n);`,
    ...indexes.map((name) => `CREATE INDEX ON orders (${name});`),
  ];
  return `The table has ${rows.toLocaleString('en')} rows.\n\n\`\`\`sql\n${sql.join('\n')}\n\`\`\``;
}

export const migrationAdvisor: DemoAgent = {
  name: 'migration-advisor',
  title: 'Migration Advisor',
  description: 'Writes a schema change as a checklist. You choose which task runs, and when.',
  tools,
  playbook: {
    mode: 'manual',
    plans: [
      {
        prompt: 'Plan multi-currency orders',
        title: 'Prepare orders for more currencies',
        description: 'Three changes that do not depend on each other, so each can wait for a quiet moment.',
        reasoning:
          'A column with a default needs no table rewrite. The index is the only slow part, and can run overnight.',
        tasks: [
          {
            title: 'Snapshot the orders table',
            description: 'A restore point from before the change.',
            priority: 'high',
            call: { name: 'take-snapshot' },
          },
          {
            title: 'Add the currency column',
            description: 'Existing orders become EUR through the default.',
            priority: 'normal',
            call: { name: 'add-column', arguments: { column: 'currency', type: "char(3) NOT NULL DEFAULT 'EUR'" } },
          },
          {
            title: 'Index orders by customer',
            description: 'The new per-currency totals group by customer.',
            priority: 'low',
            call: { name: 'create-index', arguments: { column: 'customer_id' } },
          },
        ],
      },
    ],
    answers: [
      {
        prompt: 'Show the orders schema',
        keywords: /\b(schema|table)\b/i,
        call: { name: 'describe-table' },
        reply: schemaOf,
      },
    ],
  },
};
