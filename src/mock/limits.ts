export const LIMITS = {
  bodyBytes: 8 * 1024 * 1024,
  messageCharacters: 1_000_000,
  nesting: 64,
  pathCharacters: 1024,
  socketFrameBytes: 64 * 1024,
  subscriptions: 100,
  /** Unread by a stream's or socket's client, before it is cut. */
  backlogBytes: 64 * 1024 * 1024,
  toolResultCharacters: 16_000_000,
  toolResultNesting: 2000,
} as const;

/** Walks level by level, so that no input can overflow the stack. */
export function isNestedDeeperThan(value: unknown, limit: number): boolean {
  const isContainer = (item: unknown): item is object => typeof item === 'object' && item !== null;
  let level = [value].filter(isContainer);
  for (let depth = 1; level.length > 0; depth++) {
    if (depth > limit) return true;
    level = [...new Set(level.flatMap((container) => Object.values(container).filter(isContainer)))];
  }
  return false;
}
