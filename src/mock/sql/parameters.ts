import { invalid } from '../api-error.ts';
import { parseJson } from '../request-body.ts';
import { normalizeTimestamp } from '../storage/clock.ts';

/** A statement's parameters, by their `$n` number. */
export class Parameters {
  private readonly values: unknown[];

  constructor(values: unknown[]) {
    this.values = values;
  }

  text(number: number): string {
    const value = this.values[number - 1];
    if (typeof value !== 'string') throw invalid(`Parameter $${number} must be a string.`);
    return value;
  }

  time(number: number): string {
    return normalizeTimestamp(this.text(number));
  }

  limit(number: number): number {
    const value = this.values[number - 1];
    if (!Number.isSafeInteger(value) || Number(value) < 0)
      throw invalid(`Parameter $${number} must be a whole number.`);
    return Number(value);
  }

  object(number: number): Record<string, unknown> {
    const given = this.values[number - 1];
    const value = typeof given === 'string' ? parseJson(given, `Parameter $${number}`) : given;
    if (typeof value !== 'object' || value === null || Array.isArray(value)) {
      throw invalid(`Parameter $${number} must be a JSON object.`);
    }
    return value as Record<string, unknown>;
  }

  /** The entries of `$2`, a JSON object from conversation path to timestamp. */
  cursors(): { path: string; after: string }[] {
    return Object.entries(this.object(2)).map(([path, time]) => ({ path, after: normalizeTimestamp(time) }));
  }
}
