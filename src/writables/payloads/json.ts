import { invalidValue, messageOf, SequenceFileError } from '../../errors.js';
import { DEFAULT_LIMITS } from '../../limits.js';
import { jsonText } from '../hadoop/members.js';
import { sampleInt, sampleList, sampleWord } from '../hadoop/samples.js';
import { type AnyWritable, defineWritable, type Writable } from '../writable.js';
import { asText } from './container.js';
import { checkDepth, exactJsonParser, mayHoldBigInteger } from './exact-json.js';

let parseExactly: ((text: string) => unknown) | undefined;

/** JSON inside Text or BytesWritable. An integer too large for a `number` is a `bigint`, in both directions. */
export function json(container: AnyWritable): Writable<unknown> {
  const holder = asText(container);
  return defineWritable<unknown>({
    className: holder.className,
    shape: 'variant',
    async load() {
      parseExactly ??= await exactJsonParser();
    },
    read: (input) => parse(holder.read(input), input.maxDepth),
    write(output, value) {
      checkJson(value);
      holder.write(output, jsonText(value));
    },
    fromText: (text) => parse(text, DEFAULT_LIMITS.maxDepth),
    sample: (random) => ({ id: sampleInt(random), tags: sampleList(random, () => sampleWord(random)) }),
  });
}

function parse(text: string, maxDepth: number): unknown {
  checkDepth(text, maxDepth);
  if (!parseExactly && mayHoldBigInteger(text)) {
    throw new SequenceFileError('UNSUPPORTED', "this JSON needs the exact parser; await the Writable's load() first");
  }
  let value: unknown;
  try {
    value = (parseExactly ?? JSON.parse)(text.replace(/^\ufeff/, ''));
  } catch (cause) {
    throw new SequenceFileError('INVALID_VALUE', `the text is not JSON (${messageOf(cause)})`, { cause });
  }
  // Only these can overflow to Infinity.
  if (/\de\+?\d{3}|\d{200}/i.test(text)) checkJson(value, 'numbers that fit a double (the type text reads any)');
  return value;
}

/** Refuses what would read back as something else. */
function checkJson(value: unknown, expected = 'a value that JSON can hold', parents = new Set<unknown>()): void {
  if (value === null || Number.isFinite(value) || ['string', 'boolean', 'bigint'].includes(typeof value)) return;
  const isPlain = Object.prototype.toString.call(value) === '[object Object]';
  if (!isPlain && !Array.isArray(value)) throw invalidValue(expected, value);
  if (parents.has(value)) throw invalidValue('a value that does not hold itself', value);
  parents.add(value);
  for (const member of Object.values(value as object)) checkJson(member, expected, parents);
  parents.delete(value);
}
