import { isUtf8 } from '#utf8';
import { indexOfBytes } from '../../bytes/arrays.js';
import { lossyText, toHex } from '../../bytes/text.js';
import { asMessage } from '../payloads/protobuf.js';
import { hiveColumns } from './hive-row.js';
import { leading } from './samples.js';

/** Options of `describePayload`. */
export interface PayloadOptions {
  /** The `TYPE` that holds the payload, for the expression. Default `bytes`. */
  container?: string;
}

/** What payloads look like. */
export interface PayloadDescription {
  kind: 'empty' | 'image' | 'gzip' | 'pickle' | 'java' | 'json' | 'hive' | 'text' | 'protobuf' | 'encoded' | 'binary';
  /** In words, such as `an image (image/png)`. */
  description: string;
  /** Given if every sample has the same one. */
  mediaType?: string;
  /** A `TYPE` that decodes it, where there is one. */
  expression?: string;
}

/** Patterns for the first bytes, in hex. */
const IMAGES = Object.entries({
  'image/png': /^89504e470d0a1a0a/,
  'image/jpeg': /^ffd8ff/,
  'image/gif': /^474946383[79]61/,
  'image/webp': /^52494646.{8}57454250/,
  'image/tiff': /^(49492a00|4d4d002a)/,
  'image/bmp': /^424d.{8}0{8}/,
});
const JAVA = /^aced0005/;
const PICKLE = /^800[2-5]/;
const PICKLE_STOP = 0x2e;
// The class descriptor of byte[][], in which Spark wraps its pickles.
const BYTE_ARRAYS = /^aced0005757200035b5b42/;
const MAX_PARSED_BYTES = 2 ** 20;

const head = (bytes: Uint8Array) => toHex(bytes.subarray(0, 16));

export function classify(
  given: readonly Uint8Array[],
  { container = 'bytes' }: PayloadOptions = {},
): PayloadDescription {
  const samples = leading(given).filter(({ length }) => length > 0);
  if (samples.length === 0) return { kind: 'empty', description: 'empty' };
  return bySignature(samples) ?? byContent(samples, container);
}

function bySignature(samples: readonly Uint8Array[]): PayloadDescription | undefined {
  const heads = samples.map(head);
  const all = (pattern: RegExp) => heads.every((start) => pattern.test(start));
  const images = [...new Set(heads.map((start) => IMAGES.find(([, pattern]) => pattern.test(start))?.[0]))];
  if (!images.includes(undefined)) {
    const mediaType = images.length === 1 ? images[0] : undefined;
    return { kind: 'image', description: `an image (${images.join(', ')})`, mediaType };
  }
  if (all(/^1f8b08/)) return { kind: 'gzip', description: 'gzip data', mediaType: 'application/gzip' };
  if (all(PICKLE) && samples.every((bytes) => bytes.at(-1) === PICKLE_STOP)) {
    return { kind: 'pickle', description: 'a Python pickle' };
  }
  if (all(BYTE_ARRAYS) && samples.every(wrapsPickle)) {
    return { kind: 'pickle', description: "Python pickles in a Java array, as from Spark's saveAsPickleFile" };
  }
  if (!all(JAVA)) return undefined;
  return { kind: 'java', description: 'a serialized Java object', mediaType: 'application/x-java-serialized-object' };
}

function wrapsPickle(bytes: Uint8Array): boolean {
  const start = bytes.subarray(0, 128);
  return bytes.at(-1) === PICKLE_STOP && [2, 3, 4, 5].some((version) => indexOfBytes(start, [0x80, version]) >= 0);
}

function byContent(samples: readonly Uint8Array[], container: string): PayloadDescription {
  const isParsable = samples.every(({ length }) => length <= MAX_PARSED_BYTES);
  const starts = samples.map((bytes) => bytes.subarray(0, MAX_PARSED_BYTES));
  const hasNoControls = (allowed: number) =>
    starts.every((bytes) => bytes.every((byte) => byte >= 0x20 || (byte >= allowed && byte <= 13)));
  const isText = samples.every((bytes) => isUtf8(bytes));
  const texts = isText && isParsable ? samples.map(lossyText) : undefined;
  if (texts?.every(isJson)) {
    return { kind: 'json', description: 'JSON', mediaType: 'application/json', expression: `json(${container})` };
  }
  if (isText && hasNoControls(9)) {
    const expression = container === 'text' ? undefined : `encoded(${container},utf-8)`;
    return { kind: 'text', description: 'text', mediaType: 'text/plain', expression };
  }
  const isProtobuf = isParsable && samples.every((bytes) => asMessage(bytes));
  // A message of short strings can pass for a row, but it starts with a tag that is a control character.
  const startsWithTag = isProtobuf && samples.every(([first]) => first < 0x20);
  const isRows = texts?.every((text) => text.includes('\x01')) && hasNoControls(1) && !startsWithTag;
  const columns = texts && isRows && hiveColumns(texts);
  if (columns) return { kind: 'hive', description: 'a Hive row', expression: `hive(${container},"${columns}")` };
  if (isProtobuf) return { kind: 'protobuf', description: 'a protobuf message', expression: `protobuf(${container})` };
  if (!isText && hasNoControls(9) && (container === 'text' || starts.reduce((n, { length }) => n + length, 0) >= 32)) {
    return {
      kind: 'encoded',
      description: `text that is not UTF-8; name its encoding, as in encoded(${container},gbk)`,
    };
  }
  return {
    kind: 'binary',
    description: 'binary data',
    expression: container === 'text' && !isText ? 'text-bytes' : undefined,
  };
}

function isJson(text: string): boolean {
  try {
    return /^\s*[[{]/.test(text) && JSON.parse(text) !== undefined;
  } catch {
    return false;
  }
}
