import type { ServerResponse } from 'node:http';
import type { Caller } from '../auth/sessions.ts';
import type { FaultInjector } from '../faults/injector.ts';
import { Lane } from '../faults/lane.ts';
import { LIMITS } from '../limits.ts';

const KEEP_ALIVE_MS = 15_000;

interface Stream {
  caller: Caller;
  response: ServerResponse;
  lane: Lane;
  keepAlive: NodeJS.Timeout;
  isStalled: boolean;
}

function write({ response, keepAlive, isStalled }: Stream, text: string): void {
  if (isStalled || response.writableEnded || response.destroyed) return;
  if (response.writableLength > LIMITS.backlogBytes) return void response.destroy();
  response.write(text);
  keepAlive.refresh();
}

/** The open SSE streams, by the user's conversation path. As on the server, nothing is replayed. */
export class Streams {
  readonly #byConversation = new Map<string, Set<Stream>>();
  private readonly faults: FaultInjector;

  constructor(faults: FaultInjector) {
    this.faults = faults;
  }

  get count(): number {
    return this.#all().length;
  }

  open(conversationPath: string, caller: Caller, response: ServerResponse): void {
    if (response.destroyed || response.socket?.destroyed) return;
    const keepAlive = setInterval(() => write(stream, ': keep-alive\n\n'), KEEP_ALIVE_MS);
    const stream: Stream = { caller, response, keepAlive, lane: new Lane(this.faults, 'event'), isStalled: false };
    const streams = this.#byConversation.get(conversationPath) ?? new Set();
    this.#byConversation.set(conversationPath, streams.add(stream));
    response.once('close', () => {
      clearInterval(keepAlive);
      streams.delete(stream);
      if (streams.size === 0) this.#byConversation.delete(conversationPath);
    });
    response.writeHead(200, { 'Content-Type': 'text/event-stream', 'Cache-Control': 'no-store' }).flushHeaders();
  }

  publish(conversationPath: string, event: object | string): void {
    const streams = this.#byConversation.get(conversationPath);
    if (!streams) return;
    const { type } = event as { type?: string };
    const data = typeof event === 'string' ? event.replaceAll('\n', '\ndata: ') : JSON.stringify(event);
    for (const stream of streams) {
      if (this.faults.strike('stall-stream', type)) stream.isStalled = true;
      else if (this.faults.strike('cut-stream', type)) stream.response.destroy();
      else if (!this.faults.strike('drop-event', type)) {
        stream.lane.pass(() => {
          write(stream, `event: conversation-event\ndata: ${data}\n\n`);
          // A moment later, so that a repeated or overtaken event still gets out.
          if (type === 'done' && !stream.isStalled) setImmediate(() => stream.response.end());
        }, type);
      }
    }
  }

  stall(): void {
    for (const stream of this.#all()) stream.isStalled = true;
  }

  cut(isChosen: (caller: Caller, isStalled: boolean) => boolean): void {
    for (const { caller, isStalled, response } of this.#all()) if (isChosen(caller, isStalled)) response.destroy();
  }

  #all(): Stream[] {
    return [...this.#byConversation.values()].flatMap((streams) => [...streams]);
  }
}
