import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import type { Context } from 'hono';
import type { Backend } from '../backend.ts';
import type { Env } from '../request-body.ts';
import type { RequestName } from './types.ts';

/** Answers a request, unless a fault delays it or cuts it before or after it takes effect. */
export async function withRequestFaults(
  { faults, alive }: Backend,
  context: Context<Env>,
  name: RequestName,
  respond: () => Response | Promise<Response>,
): Promise<Response> {
  const cut = (): Response => {
    // A browser silently repeats a request whose reused connection closes without a byte, which would hide the fault.
    context.env.incoming.socket.end('HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: 2\r\n\r\n{');
    return RESPONSE_ALREADY_SENT;
  };
  await faults.delay('delay-request', name);
  alive.throwIfAborted();
  if (faults.strike('fail-request', name)) return cut();
  const [outcome] = await Promise.allSettled([(async () => respond())()]);
  await faults.delay('delay-reply', name);
  if (faults.strike('lose-reply', name)) return cut();
  if (outcome.status === 'rejected') throw outcome.reason;
  return outcome.value;
}
