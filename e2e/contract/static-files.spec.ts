import { ConsolePage } from '../../src/testing/index.ts';
import { PLAN_PROMPT } from './support/agents.ts';
import { proxyTo } from './support/backend.ts';
import { expect, test } from './support/fixtures.ts';
import { startStaticHost } from './support/static-host.ts';

async function expectSignInRefused(page, url, account, message) {
  const app = new ConsolePage(page, url);
  await app.goto();
  await app.submitSignIn(account);
  await expect(page.getByRole('alert')).toContainText(message);
}

test('the built files work under a sub-path of another origin, with only config.json edited', async ({
  page,
  staticHost,
  backend,
  account,
}) => {
  const config = { server: `${backend.url.replace('http', 'ws')}/`, repository: backend.repository };
  const app = new ConsolePage(page, staticHost.publish(`\uFEFF${JSON.stringify(config)}\r\n`));
  await app.goto();
  await app.signIn(account);
  await app.startChat('approve_then_auto', PLAN_PROMPT);
  await app.approve();
  await app.expectPlan('completed');
  await expect(app.navigation.getByRole('link', { name: 'Chats' })).toHaveJSProperty('href', `${app.url}#/chats`);
});

test('a server that is not there is named, with the setting to check', async ({ page, staticHost, account }) => {
  const gone = await startStaticHost();
  await gone.close();
  const url = staticHost.publish({ server: gone.origin, repository: 'shop' });
  await expectSignInRefused(page, url, account, /Could not reach.*"server" in config\.json/);
});

test('an address that is not a RaisinDB server is called that', async ({ page, staticHost, account }) => {
  const url = staticHost.publish({ repository: 'shop' });
  await expectSignInRefused(page, url, account, /does not answer like RaisinDB.*"server" in config\.json/);
});

test('an unknown repository is named, with the setting to check', async ({ page, backend, account }) => {
  // Through the proxy: from another origin, a repository that is not there allows no origin either.
  const proxy = await proxyTo(backend.url, 'no-such-shop');
  expect(proxy.warnings).toEqual([expect.stringMatching(/no repository "no-such-shop".*--repo/)]);
  await expectSignInRefused(
    page,
    `${proxy.url}/`,
    account,
    /no repository "no-such-shop".*"repository" in config\.json/,
  );
  await proxy.close();
});

test('a CORS refusal says which origin to allow', async ({ page, backend, account }) => {
  const stranger = await startStaticHost();
  const url = stranger.publish({ server: backend.url, repository: backend.repository });
  await expectSignInRefused(page, url, account, `Add "${stranger.origin}" to cors_allowed_origins`);
  await stranger.close();
});

for (const [config, message] of [
  ['{ "repository": "shop", }', /config\.json.*JSON/s],
  ['{ "repo": "shop" }', /config\.json.*"repository" is missing/s],
  [
    '{ "repository": "shop", "agents": [{ "name": "a", "mode": "auto" }] }',
    /config\.json.*"agents\.0\.mode" is wrong/s,
  ],
]) {
  test(`a config.json of ${config} is refused with the cause`, async ({ page, staticHost }) => {
    await page.goto(staticHost.publish(config));
    await expect(page.getByRole('alert')).toContainText(message);
  });
}
