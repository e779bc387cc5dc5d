import type { IncomingHttpHeaders } from 'node:http';
import { isIP } from 'node:net';

export interface GuardOptions {
  /** The address the server is bound to. */
  host: string;
  allowedHosts?: string[];
  allowedOrigins?: string[];
}

export function isLoopback(host: string): boolean {
  return host === 'localhost' || host === '::1' || (isIP(host) === 4 && host.startsWith('127.'));
}

function parseUrl(text: string): URL | undefined {
  return URL.canParse(text) ? new URL(text) : undefined;
}

/**
 * Why a request must be refused, if it must. The Host check stops DNS rebinding, which needs a name and so cannot
 * use an IP address. The Origin check stops other sites' pages.
 */
export function refusalOf({ host, origin }: IncomingHttpHeaders, options: GuardOptions): string | undefined {
  const target = parseUrl(`http://${host ?? ''}`);
  const name = target?.hostname.replace(/^\[|\]$/g, '') ?? '';
  const isKnownHost =
    isLoopback(name) ||
    (!isLoopback(options.host) && isIP(name) !== 0) ||
    [options.host, ...(options.allowedHosts ?? [])].some((allowed) => allowed.toLowerCase() === name);
  if (!isKnownHost) return `This server does not answer to the host name "${name}". Add it to the allowed hosts.`;
  if (origin === undefined || parseUrl(origin)?.host === target?.host) return undefined;
  return options.allowedOrigins?.includes(origin) ? undefined : `Pages from ${origin} may not call this server.`;
}
