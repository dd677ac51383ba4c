import { isBytes } from '../../bytes/arrays.js';
import { entryCount } from '../../bytes/column.js';
import { strictDecoder } from '../../bytes/text.js';
import { codecOfFile } from '../../codecs/node/streams.js';
import { integerOption, SequenceFileError } from '../../errors.js';
import type { KeyValue } from '../../files/reader-options.js';
import { type Limits, resolveLimits } from '../../limits.js';
import type { FormatOptions, InputFormat, InputSplit } from './format.js';
import { KeyValueBatch, type Line, LineBatch, type LineDecoding } from './line-batches.js';
import { type LineRange, type LineSettings, lineOffset, readFileLines } from './line-reader.js';
import { cutFiles, inputEncoding, inputFormat, listInput } from './splits.js';

const ALL_LINES: LineRange = { first: 0, last: Infinity };
const NO_LINES: LineRange = { first: 1, last: 0 };

/** Options of the formats that read lines. Hadoop's properties override them. */
export interface TextInputOptions {
  /** Gives bytes in place of strings, whatever their encoding. */
  bytes?: boolean;
  /** Ends lines in place of LF, CR and CRLF. */
  delimiter?: string | Uint8Array;
  /** A WHATWG name such as `gbk`. Default UTF-8. */
  encoding?: string;
  /** `maxRecordBytes` bounds a line. */
  limits?: Partial<Limits>;
}

/** Options of `keyValueTextInput`. */
export interface KeyValueTextInputOptions extends TextInputOptions {
  /** One character. Default TAB. */
  separator?: string;
}

/** Options of `nLineInput`. */
export interface NLineInputOptions extends TextInputOptions {
  /** The lines in a split. Default 1. */
  lines?: number;
}

type AsBytes<Options> = Options & { bytes: true; encoding?: undefined };
type AsStrings<Options> = Options & { bytes?: false };

/** Hadoop's TextInputFormat: each line by its byte offset. A suffix such as `.gz` says that a file is compressed. */
export function textInput(options: AsBytes<TextInputOptions>): InputFormat<KeyValue<bigint, Uint8Array>>;
export function textInput(options?: AsStrings<TextInputOptions>): InputFormat<KeyValue<bigint, string>>;
export function textInput(own: TextInputOptions = {}): InputFormat<KeyValue<bigint, Line>> {
  return inputFormat({
    async getSplits(paths, options = {}) {
      const { transcodeFrom } = resolve(own, options);
      const files = await listInput(paths, { ...options, plainFiles: true });
      return cutFiles(files, options, (path) => !codecOfFile(path) && !transcodeFrom);
    },
    async *batches({ path, start, end }, options = {}) {
      const settings = resolve(own, options);
      const length = settings.delimiter?.length ?? 1;
      // A line belongs to the split that holds the first byte of the delimiter before it, or the LF of a CRLF.
      const range = { first: start === 0 ? 0 : start + length, last: end + length - 1 };
      const chooseRange = (canSeek: boolean) => (canSeek ? range : start === 0 ? ALL_LINES : NO_LINES);
      for await (const lines of readFileLines(path, settings, options, chooseRange)) {
        yield new LineBatch(lines, settings.decoding);
      }
    },
  });
}

/** Hadoop's KeyValueTextInputFormat: each line cut at its first separator. Without one, the value is empty. */
export function keyValueTextInput(
  options: AsBytes<KeyValueTextInputOptions>,
): InputFormat<KeyValue<Uint8Array, Uint8Array>>;
export function keyValueTextInput(options?: AsStrings<KeyValueTextInputOptions>): InputFormat<KeyValue<string, string>>;
export function keyValueTextInput(own: KeyValueTextInputOptions = {}): InputFormat<KeyValue<Line, Line>> {
  const text = textInput(own as AsStrings<TextInputOptions>);
  const separatorOf = ({ config }: FormatOptions) => {
    const property = config?.get('mapreduce.input.keyvaluelinerecordreader.key.value.separator');
    // Hadoop uses only the property's first character.
    const characters = property === undefined ? [...(own.separator ?? '\t')] : [...property].slice(0, 1);
    const [separator] = characters;
    if (characters.length === 1 && !own.bytes) return separator;
    if (characters.length === 1 && separator <= '\xff') return separator.charCodeAt(0);
    const reason = `the separator of keys and values must be one ${own.bytes ? 'byte' : 'character'}`;
    throw new SequenceFileError('INVALID_OPTION', reason);
  };
  return inputFormat({
    async getSplits(paths, options = {}) {
      separatorOf(options);
      return text.getSplits(paths, options);
    },
    async *batches(split, options = {}) {
      const separator = separatorOf(options);
      for await (const lines of text.batches(split, options)) yield new KeyValueBatch(lines as LineBatch, separator);
    },
  });
}

/** Hadoop's NLineInputFormat: `textInput` with the same number of lines in each split. */
export function nLineInput(options: AsBytes<NLineInputOptions>): InputFormat<KeyValue<bigint, Uint8Array>>;
export function nLineInput(options?: AsStrings<NLineInputOptions>): InputFormat<KeyValue<bigint, string>>;
export function nLineInput(own: NLineInputOptions = {}): InputFormat<KeyValue<bigint, Line>> {
  return inputFormat({
    async getSplits(paths, options = {}) {
      const settings = resolve(own, options);
      const asked = options.config?.getNumber('mapreduce.input.lineinputformat.linespermap') ?? own.lines ?? 1;
      const linesInSplit = integerOption('the number of lines in a split', asked, 1);
      const splits: InputSplit[] = [];
      for (const { path, size } of await listInput(paths, { ...options, plainFiles: true })) {
        if (size === undefined) {
          throw new SequenceFileError('UNSUPPORTED', 'nLineInput reads its input twice, so it needs a file', {
            file: path,
          });
        }
        let seen = 0;
        for await (const lines of readFileLines(path, settings, options, () => ALL_LINES)) {
          for (let i = 0; i < entryCount(lines); i++) {
            if (seen++ % linesInSplit === 0) splits.push({ path, start: lineOffset(lines, i), end: 0 });
            splits[splits.length - 1].end = i + 1 < entryCount(lines) ? lineOffset(lines, i + 1) : lines.end;
          }
        }
      }
      return splits;
    },
    // A split here is exactly its lines. Hadoop's begin a byte early, which repeats an empty first line.
    async *batches({ path, start, end }, options = {}) {
      const settings = resolve(own, options);
      for await (const lines of readFileLines(path, settings, options, () => ({ first: start, last: end - 1 }))) {
        yield new LineBatch(lines, settings.decoding);
      }
    },
  });
}

function resolve(own: TextInputOptions, options: FormatOptions): LineSettings & { decoding: LineDecoding } {
  const given = options.config?.get('textinputformat.record.delimiter') ?? own.delimiter;
  if (given?.length === 0) throw new SequenceFileError('INVALID_OPTION', 'the delimiter of lines cannot be empty');
  const encoding = own.bytes ? undefined : inputEncoding(options, own.encoding);
  // In these encodings, the bytes of a delimiter can also be part of another character.
  const transcodes = /^(utf-16|iso-2022)/.test(encoding ?? '') || (typeof given === 'string' && /[^\0-/]/.test(given));
  return {
    maxLineBytes: resolveLimits(own.limits).maxRecordBytes,
    delimiter: given === undefined || isBytes(given) ? given : new TextEncoder().encode(given),
    transcodeFrom: transcodes ? encoding : undefined,
    decoding: own.bytes ? 'bytes' : encoding && !transcodes ? strictDecoder(encoding) : 'utf-8',
  };
}
