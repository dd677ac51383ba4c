import { invalidJob } from '../check-job.js';
import type { Values } from '../job.js';

/** What the values of a combiner and of a reducer have in common. */
export abstract class OnceOnlyValues implements Values<unknown, unknown> {
  key: unknown;
  protected exhausted = false;

  abstract next(): IteratorResult<unknown>;

  [Symbol.iterator](): this {
    // Hadoop would give an empty second pass, and so a wrong result.
    if (this.exhausted) throw invalidJob('the values can be read only once; keep them with [...values]');
    return this;
  }
}
