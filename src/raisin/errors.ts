export type ErrorKind =
  /** No reply came. A write may have taken effect all the same. */
  | 'unreachable'
  | 'conflict'
  | 'denied'
  | 'not-found'
  | 'signed-out'
  /** Any other refusal. Nothing took effect. */
  | 'refused';

export class RaisinError extends Error {
  override readonly name = 'RaisinError';
  readonly kind: ErrorKind;
  readonly code: string | undefined;

  constructor(kind: ErrorKind, message: string, code?: string) {
    super(message);
    this.kind = kind;
    this.code = code;
  }
}

export function isError(error: unknown, ...kinds: ErrorKind[]): error is RaisinError {
  return error instanceof RaisinError && kinds.includes(error.kind);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For `.catch`: gives undefined for these kinds of error, and throws the others on. */
export function ignoring(...kinds: ErrorKind[]): (error: unknown) => undefined {
  return (error) => {
    if (!isError(error, ...kinds)) throw error;
    return undefined;
  };
}

export const OUTBOX_GRANT = '"create" on "users/**/outbox/**" in the "raisin:access_control" workspace';

/** For `.catch`: says which grant would have allowed what was denied. */
export function namingGrant(grant: string): (error: unknown) => never {
  return (error) => {
    if (!isError(error, 'denied')) throw error;
    throw new RaisinError('denied', `Your role lacks a permission. Ask an administrator to grant ${grant}.`);
  };
}
