import type { Page } from '@playwright/test';

/**
 * Records a page until the returned function is called. A second page does the encoding, because Playwright's own
 * video needs an ffmpeg download, and the tests run with any Chromium.
 */
export async function recordVideo(page: Page): Promise<(file: string) => Promise<void>> {
  const size = page.viewportSize();
  const encoder = await page.context().browser().newPage();
  const recorder = await encoder.evaluateHandle((dimensions) => {
    const canvas = Object.assign(document.createElement('canvas'), dimensions);
    const surface = canvas.getContext('2d');
    const media = new MediaRecorder(canvas.captureStream(), { mimeType: 'video/webm;codecs=vp8' });
    media.ondataavailable = ({ data }) =>
      Object.assign(document.createElement('a'), { href: URL.createObjectURL(data), download: 'video' }).click();
    media.start();
    return { media, surface };
  }, size);

  const onFrame = ({ data }: { data: Buffer }): Promise<void> =>
    recorder.evaluate(async ({ surface }, jpeg) => {
      const image = Object.assign(new Image(), { src: `data:image/jpeg;base64,${jpeg}` });
      await image.decode();
      surface.drawImage(image, 0, 0);
    }, data.toString('base64'));
  await page.screencast.start({ size, onFrame });

  return async (file) => {
    await page.screencast.stop();
    const download = encoder.waitForEvent('download');
    await recorder.evaluate(({ media }) => media.stop());
    await (await download).saveAs(file);
    await encoder.close();
  };
}
