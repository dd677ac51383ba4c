import { ByteWriter } from '../../bytes/byte-writer.js';
import { lossyText } from '../../bytes/text.js';
import { invalidValue, messageOf, SequenceFileError } from '../../errors.js';
import { limitExceeded } from '../../limits.js';
import { printJsonValue } from '../json.js';
import { type AnyWritable, defineWritable, type Writable } from '../writable.js';
import { asText } from './container.js';
import { exactJsonParser, mayHoldBigInteger } from './exact-json.js';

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
    read(input) {
      const text = holder.read(input);
      const value = parse(text);
      if (text.length > 2 * input.maxDepth) checkDepth(value, input.maxDepth, input.maxDepth);
      return value;
    },
    write(output, value) {
      checkJson(value);
      const text = new ByteWriter();
      printJsonValue(value, text, {});
      holder.write(output, lossyText(text.written()));
    },
    fromText: parse,
  });
}

function parse(text: string): unknown {
  if (!parseExactly && mayHoldBigInteger(text)) {
    throw new SequenceFileError('UNSUPPORTED', "this JSON needs the exact parser; await the Writable's load() first");
  }
  try {
    return (parseExactly ?? JSON.parse)(text.replace(/^\ufeff/, ''));
  } catch (cause) {
    throw new SequenceFileError('INVALID_VALUE', `the text is not JSON (${messageOf(cause)})`, { cause });
  }
}

function checkDepth(value: unknown, left: number, maxDepth: number): void {
  if (typeof value !== 'object' || value === null) return;
  if (left === 0) throw limitExceeded('the nesting of a value', 'maxDepth', maxDepth);
  for (const member of Object.values(value)) checkDepth(member, left - 1, maxDepth);
}

/** Refuses what would read back as something else. */
function checkJson(value: unknown): void {
  if (value === null || Number.isFinite(value) || ['string', 'boolean', 'bigint'].includes(typeof value)) return;
  const isPlain = Object.prototype.toString.call(value) === '[object Object]';
  if (!isPlain && !Array.isArray(value)) throw invalidValue('a value that JSON can hold', value);
  for (const member of Object.values(value as object)) checkJson(member);
}
