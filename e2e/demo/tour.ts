import { expect, test } from '../../src/testing/index.ts';
import { recordVideo } from './video.ts';

const VIDEO = 'test-results/tour.webm';
const READING_TIME_MS = 2200;

test.use({ mockOptions: { seedQueue: true, chunkDelayMs: 45 } });

test('a tour of the queue and the four modes', async ({ app, page }) => {
  const linger = () => page.waitForTimeout(READING_TIME_MS);
  const screenshot = (name) => page.screenshot({ path: `docs/images/${name}.png`, animations: 'disabled' });
  const chapter = (title, description) => page.screencast.showChapter(title, { description });
  const ask = async (agent, prompt) => {
    await app.goto(`/new/${agent}`);
    await app.composer.pressSequentially(prompt, { delay: 35 });
    await app.composer.press('Enter');
  };
  const approveAfterReading = async () => {
    await app.expectPlan('pending_approval');
    await linger();
    await app.approve();
  };
  const finish = async () => {
    await app.expectPlan('completed');
    await app.expectIdle();
    await linger();
  };

  await expect(app.approvalRows).toHaveCount(4);
  await app.approvalRows.first().click();
  await expect(page.getByTestId('plan-diff').first()).toBeVisible();
  await linger();
  await screenshot('queue');
  const saveVideo = await recordVideo(page);

  await chapter('The queue', 'Everything that waits for you, on one screen');
  for (let row = 1; row < 4; row++) {
    await linger();
    await page.keyboard.press('j');
  }
  await linger();

  await chapter('Approve, then automatic', 'Ask for changes, approve the revision, and watch it run');
  await ask('shift-planner', "Plan next week's open shifts");
  await app.expectPlan('pending_approval');
  await linger();
  await app.reject('Give Friday evening to Priya.');
  await expect(page.getByTestId('plan-diff')).toBeVisible();
  await approveAfterReading();
  await finish();

  await chapter('Step by step', 'One task for each Continue');
  await ask('release-manager', 'Plan the 2.4 release');
  await approveAfterReading();
  const steps = await app.tasks.count();
  for (let done = 1; done < steps; done++) {
    await expect(app.tasksWithStatus('completed')).toHaveCount(done);
    await expect(app.continueButton).toBeEnabled();
    await linger();
    if (done === 2) await screenshot('chat');
    await app.continue();
  }
  await finish();

  await chapter('Manual', 'You choose which task runs, and when');
  await ask('migration-advisor', 'Plan multi-currency orders');
  await approveAfterReading();
  await linger();
  await app.plan.getByTestId('plan-run-task').nth(1).click();
  await expect(app.tasksWithStatus('completed')).toHaveCount(1);
  await linger();

  await chapter('Automatic', 'No gate, and every step in view');
  await ask('ticket-triage', "Plan and run today's triage");
  await finish();

  await chapter('Decisions', 'Who decided what, and how it ended');
  await app.goto('/decisions');
  await linger();
  await saveVideo(VIDEO);
  console.log(`The video is ${VIDEO}, and the screenshots are in docs/images.`);
});
