import { ByteWriter } from '../../bytes/byte-writer.js';
import { lossyText } from '../../bytes/text.js';
import { invalidValue, messageOf, SequenceFileError } from '../../errors.js';
import { DEFAULT_LIMITS, limitExceeded } from '../../limits.js';
import { sampleInt, sampleList, sampleWord } from '../hadoop/samples.js';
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
    read: (input) => parse(holder.read(input), input.maxDepth),
    write(output, value) {
      checkJson(value);
      const text = new ByteWriter();
      printJsonValue(value, text, {});
      holder.write(output, lossyText(text.written()));
    },
    fromText: (text) => parse(text, DEFAULT_LIMITS.maxDepth),
    sample: (random) => ({ id: sampleInt(random), tags: sampleList(random, () => sampleWord(random)) }),
  });
}

function parse(text: string, maxDepth: number): unknown {
  if (text.length > 2 * maxDepth) checkDepth(text, maxDepth);
  if (!parseExactly && mayHoldBigInteger(text)) {
    throw new SequenceFileError('UNSUPPORTED', "this JSON needs the exact parser; await the Writable's load() first");
  }
  try {
    return (parseExactly ?? JSON.parse)(text.replace(/^\ufeff/, ''));
  } catch (cause) {
    throw new SequenceFileError('INVALID_VALUE', `the text is not JSON (${messageOf(cause)})`, { cause });
  }
}

/** Comes before parsing, because the exact parser recurses. */
function checkDepth(text: string, maxDepth: number): void {
  let inString = false;
  for (let at = 0, depth = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') inString = !inString;
    else if (inString) at += character === '\\' ? 1 : 0;
    else if (character === ']' || character === '}') depth--;
    else if ((character === '[' || character === '{') && ++depth > maxDepth) {
      throw limitExceeded('the nesting of a value', 'maxDepth', maxDepth);
    }
  }
}

/** Refuses what would read back as something else. */
function checkJson(value: unknown): void {
  if (value === null || Number.isFinite(value) || ['string', 'boolean', 'bigint'].includes(typeof value)) return;
  const isPlain = Object.prototype.toString.call(value) === '[object Object]';
  if (!isPlain && !Array.isArray(value)) throw invalidValue('a value that JSON can hold', value);
  for (const member of Object.values(value as object)) checkJson(member);
}
