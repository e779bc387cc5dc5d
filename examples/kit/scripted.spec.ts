import { expect, Hold, test } from 'countersign/testing';

test('an answer whose stream is cut still arrives, once', async ({ app, mock }) => {
  const hold = new Hold();
  mock.script('echo', [{ text: ['The first half', hold, ' and the second.'] }]);
  await app.startChat('echo', 'Go on');
  await expect(app.replies).toHaveText(['The first half']);

  mock.faults.cutStreams();
  hold.release();
  await expect(app.replies).toHaveText(['The first half and the second.']);
});
