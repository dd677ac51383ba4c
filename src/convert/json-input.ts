import { type Limits, resolveLimits } from '../limits.js';
import { checkDepth, exactJsonParser } from '../writables/payloads/exact-json.js';

// The JSON form of one Writable opens several brackets, as a map's list of entries does.
const BRACKETS_PER_WRITABLE = 4;

/** Parses the JSON form of records and values, with all digits and within the limit on nesting. */
export async function jsonInputParser(limits?: Partial<Limits>): Promise<(text: string) => unknown> {
  const { maxDepth } = resolveLimits(limits);
  const parse = await exactJsonParser();
  return (text) => {
    checkDepth(text, maxDepth, BRACKETS_PER_WRITABLE);
    return parse(text);
  };
}
