import { fileURLToPath } from 'node:url';
import { expect, test } from 'countersign/testing';

test.use({ mockConfig: fileURLToPath(new URL('../bookshop/countersign.config.ts', import.meta.url)) });

test('the buyer orders nothing until the plan is approved', async ({ app, mock }) => {
  await app.startChat('buyer', 'Plan a restock');
  await expect(app.tasks).toHaveCount(2);
  expect(mock.inspect.toolRuns()).toEqual([]);

  await app.approve();
  await app.expectPlan('completed');
  expect(mock.inspect.toolRuns()).toMatchObject([{ input: { book: 'Moby-Dick' } }, { input: { book: 'Middlemarch' } }]);
});

test('the buyer knows what is low', async ({ chat }) => {
  const { reply, toolRuns } = await chat('buyer', 'What is low?');
  expect(reply).toContain('Moby-Dick: 0');
  expect(toolRuns).toMatchObject([{ input: { below: 3 } }]);
});
