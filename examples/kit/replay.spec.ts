import { fileURLToPath } from 'node:url';
import { expect, test } from 'countersign/testing';

test('the recorded restock still ends with a completed plan', async ({ replay }) => {
  const { plans } = await replay(fileURLToPath(new URL('restock.recording.json', import.meta.url)));
  expect(plans).toMatchObject([{ status: 'cancelled' }, { status: 'completed' }]);
});
