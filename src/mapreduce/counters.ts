import { invalidValue } from '../errors.js';

export const TASK_COUNTERS = 'Map-Reduce Framework';
export const INPUT_COUNTERS = 'File Input Format Counters';
export const OUTPUT_COUNTERS = 'File Output Format Counters';

/** Counts by group and name. The standard ones have the names that Hadoop prints. */
export type Counters = Record<string, Record<string, number>>;

/** One count. */
export class Counter {
  value = 0;

  increment(amount = 1): void {
    if (!Number.isSafeInteger(amount)) throw invalidValue('an integer to add to a counter', amount);
    this.value += amount;
  }
}

export class CounterSet {
  private readonly groups = new Map<string, Map<string, Counter>>();

  get(group: string, name: string): Counter {
    const found = this.groups.get(group)?.get(name);
    if (found) return found;
    const counter = new Counter();
    this.groups.set(group, (this.groups.get(group) ?? new Map<string, Counter>()).set(name, counter));
    return counter;
  }

  add(counters: Counters): void {
    for (const [group, counts] of Object.entries(counters)) {
      for (const [name, amount] of Object.entries(counts)) this.get(group, name).increment(amount);
    }
  }

  toRecord(): Counters {
    const counts = (group: Map<string, Counter>) =>
      Object.fromEntries([...group].map(([name, { value }]) => [name, value]));
    return Object.fromEntries([...this.groups].map(([name, group]) => [name, counts(group)]));
  }
}
