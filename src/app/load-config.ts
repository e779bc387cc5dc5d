import { type ConsoleConfig, parseConfig } from '../raisin/config.ts';
import { messageOf } from '../raisin/errors.ts';

/** A second policy can only narrow the first, so from here on the page can talk to its server and nothing else. */
function allowOnlyServer(server: string): void {
  const origins = [location.origin, new URL(server).origin].flatMap((origin) => [
    origin,
    origin.replace(/^http/, 'ws'),
  ]);
  // A policy cannot name an IPv6 address.
  if (server.includes('[') && !server.startsWith(location.origin)) return;
  const policy = document.createElement('meta');
  policy.httpEquiv = 'Content-Security-Policy';
  policy.content = `connect-src 'self' ${origins.filter((origin) => !origin.includes('[')).join(' ')}`;
  document.head.append(policy);
}

export async function loadConfig(): Promise<ConsoleConfig> {
  // A static host may send no frame-ancestors header, and a hidden frame could trick an operator into approving.
  if (window.top !== window.self)
    throw new Error('Countersign does not run inside another page. Open it in a tab of its own.');
  const url = new URL('config.json', document.baseURI).href;
  const response = await fetch(url, { cache: 'no-cache' }).catch(() => undefined);
  if (!response?.ok) {
    const cause = response ? `HTTP ${response.status}` : 'no reply';
    throw new Error(`Cannot load ${url} (${cause}). config.json belongs beside index.html.`);
  }
  try {
    const config = parseConfig(await response.json(), location.origin);
    allowOnlyServer(config.server);
    return config;
  } catch (error) {
    throw new Error(
      `Fix config.json. ${error instanceof SyntaxError ? 'It is not valid JSON: ' : ''}${messageOf(error)}`,
    );
  }
}
