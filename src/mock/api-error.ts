import type { ContentfulStatusCode } from 'hono/utils/http-status';

/** A refusal in RaisinDB's error format. */
export class ApiError extends Error {
  readonly status: ContentfulStatusCode;
  readonly code: string;

  constructor(status: ContentfulStatusCode, code: string, message: string) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

/** The server reports parse, permission, conflict and not-found failures alike; only the message differs. */
export const invalid = (message: string): ApiError => new ApiError(400, 'VALIDATION_FAILED', message);
