/** Every delay in the client, in milliseconds, so that tests can shorten them. */
export const DEFAULT_TIMINGS = {
  /** The first wait before trying a connection or a read again. */
  retry: 250,
  /** The server writes a comment after 15 s of silence, so a stream that is quiet for longer is dead. */
  streamSilence: 20_000,
  /** How long a send or a decision waits for the stream, so as not to miss the first events. */
  streamWait: 1000,
  heartbeat: 25_000,
  socketReply: 8000,
  /** Between reads while the WebSocket is down. */
  poll: 3000,
  /** Between reads while it is up. Its events are not numbered, so nothing else would reveal a lost one. */
  recheck: 300_000,
  /** The longest that a row may take to become visible after it got its timestamp. */
  overlap: 2000,
  /** After this long, a decision is "not confirmed" and a message "not delivered". */
  confirmation: 15_000,
  /** A turn that shows no life for this long may have died. */
  quiet: 120_000,
  /** How long a tab waits for the tab that is refreshing the token. */
  otherTabRefresh: 22_000,
  /** The stream stays open this long after a turn, for the events that trail it. */
  streamLinger: 2000,
  /** The agent's side is asked about a quiet plan for this long. */
  probeWindow: 600_000,
};

export type Timings = typeof DEFAULT_TIMINGS;
