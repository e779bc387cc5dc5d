import { defineConfig, PLANNING_TOOL_PATHS, playbookScript, z } from 'countersign/mock';

const STOCK = [
  { title: 'Middlemarch', copies: 1 },
  { title: 'Frankenstein', copies: 12 },
  { title: 'Moby-Dick', copies: 0 },
];

const order = (book: string, copies: number) => ({
  title: `Order ${copies} copies of ${book}`,
  call: { name: 'orders_place', arguments: { book, copies } },
});

export default defineConfig({
  // The stock-keeper agent and the list-stock function, as a RaisinDB package has them.
  folders: ['functions'],
  sql: { query: (_sql, [below]) => STOCK.filter(({ copies }) => copies < Number(below)) },
  providers: { local: { baseUrl: process.env.MODEL_URL ?? 'http://127.0.0.1:11434/v1' } },

  plugins: {
    orders(server) {
      server.registerTool({
        name: 'place',
        title: 'Place order',
        description: 'Orders copies of a book from the supplier. Returns the order number.',
        inputSchema: z.object({ book: z.string(), copies: z.int().min(1).max(50) }),
        async execute({ book, copies }, step) {
          await step.emit(`Ordering ${book}…`);
          const number = (step.store.get<number>('last-order') ?? 0) + 1;
          step.store.set('last-order', number);
          return { number, summary: `Order ${number} is for ${copies} copies of ${book}.` };
        },
      });
    },
  },

  agents: [
    {
      name: 'buyer',
      title: 'Buyer',
      execution_mode: 'approve_then_auto',
      task_creation_enabled: true,
      tools: [...PLANNING_TOOL_PATHS, 'orders.place', '/lib/shop/list-stock'],
      starter_prompts: ['Plan a restock', 'What is low?'],
      script: playbookScript({
        mode: 'approve_then_auto',
        plans: [
          { prompt: 'Plan a restock', title: 'Restock', tasks: [order('Moby-Dick', 10), order('Middlemarch', 5)] },
        ],
        answers: [
          {
            prompt: 'What is low?',
            call: { name: 'list-stock', arguments: { below: 3 } },
            reply: ({ books }: { books: typeof STOCK }) =>
              books.map((book) => `- ${book.title}: ${book.copies}`).join('\n'),
          },
        ],
      }),
    },
  ],
});
