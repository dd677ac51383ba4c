import { BytesWritable, MD5Hash, rawWritable } from './binary.js';
import { array, named, nullable, optional, struct, varray } from './combinators.js';
import { char, date, decimal, fixed, jutf, rest, string32, timestamp } from './fields.js';
import { DoubleWritable, FloatWritable } from './floats.js';
import { generic, MapWritable, SortedMapWritable, TypedBytesWritable, twoDArray } from './hadoop/index.js';
import { ByteWritable, IntWritable, LongWritable, ShortWritable, VIntWritable, VLongWritable } from './integers.js';
import { encoded, hive, json, protobuf } from './payloads/index.js';
import { defaultRegistry, type Registry } from './registry.js';
import { BooleanWritable, NullWritable } from './simple.js';
import { LossyText, Text, TextAsBytes, UTF8 } from './text.js';
import { parseTerm, syntaxError, type Term } from './type-syntax.js';
import type { AnyWritable } from './writable.js';

const SHORT_NAMES = new Map<string, AnyWritable>([
  ['null', NullWritable],
  ['boolean', BooleanWritable],
  ['byte', ByteWritable],
  ['short', ShortWritable],
  ['int', IntWritable],
  ['long', LongWritable],
  ['vint', VIntWritable],
  ['vlong', VLongWritable],
  ['float', FloatWritable],
  ['double', DoubleWritable],
  ['text', Text],
  ['text-bytes', TextAsBytes],
  ['text-lossy', LossyText],
  ['utf8', UTF8],
  ['bytes', BytesWritable],
  ['md5', MD5Hash],
  ['map', MapWritable],
  ['sorted-map', SortedMapWritable],
  ['typed-bytes', TypedBytesWritable],
  ...Object.entries({ jutf, string32, char, decimal, date, timestamp, rest }),
]);

const WRAPPERS = new Map<string, (inner: AnyWritable) => AnyWritable>(
  Object.entries({ array, varray, nullable, optional, array2d: twoDArray, json, protobuf }),
);
const HIVE_OPTIONS = ['fieldDelimiter', 'collectionDelimiter', 'mapKeyDelimiter', 'nullMarker', 'escape'];
const JAVA_NAME = /^[\p{L}_$][\p{L}\d_$]*(\.[\p{L}_$][\p{L}\d_$]*)*$/u;

/** The Writable that a `TYPE` stands for: a Java class name, a short name, or an expression such as `array(text)`. */
export function parseType(expression: string, registry: Registry = defaultRegistry): AnyWritable {
  const fail = (term: Term, reason: string) => syntaxError(expression, term.at, reason);
  const unlabelled = (term: Term): Term =>
    term.word === '' && term.items ? term.items[0] : { ...term, label: undefined, binder: undefined };

  function build(term: Term, isWhole = false): AnyWritable {
    const { label = '', binder, word, items } = term;
    if (binder === ':' || (binder && !JAVA_NAME.test(label)))
      throw fail(term, `${label}${binder} does not belong here`);
    if (binder) return named(label, build(unlabelled(term), isWhole));
    if (items) return call(term, items);
    const short = SHORT_NAMES.get(word);
    // `text` follows the registry, which may have it in another encoding.
    const known =
      (short === Text && registry.get(Text.className)) ||
      short ||
      registry.get(word) ||
      registry.get(`org.apache.hadoop.io.${word}`);
    if (known) return known.withRegistry?.(registry) ?? known;
    const isClass = word.includes('.') && JAVA_NAME.test(word);
    if (isClass && isWhole) return rawWritable(word);
    if (isClass)
      throw fail(
        term,
        `the layout of ${word} is unknown; describe it, as in ${word}=struct(…), or load it with --types`,
      );
    throw fail(
      term,
      `unknown type ${JSON.stringify(word)}; use a full Java class name or one of ${[...SHORT_NAMES.keys()].join(', ')}`,
    );
  }

  function call(term: Term, items: Term[]): AnyWritable {
    const [first, second, ...options] = items;
    const expect = (holds: boolean, usage: string) => {
      if (!holds) throw fail(term, `expected ${term.word}(${usage})`);
    };
    const isWord = (item: Term | undefined) => item !== undefined && !item.items && !item.binder;
    const wrap = WRAPPERS.get(term.word);
    if (wrap) {
      expect(items.length === 1, 'TYPE');
      return wrap(build(first));
    }
    switch (term.word) {
      case 'struct': {
        const labels = items.map(({ label, binder }) => (binder === ':' ? label : undefined));
        expect(
          !labels.includes(undefined) && new Set(labels).size === items.length,
          'name:TYPE, …, with different names',
        );
        return struct(Object.fromEntries(items.map((item) => [item.label, build(unlabelled(item))])));
      }
      case 'generic':
        return generic(...items.map((item) => build(item)));
      case 'fixed':
        expect(items.length === 1 && isWord(first) && /^\d+$/.test(first.word), 'N');
        return fixed(Number(first.word));
      case 'encoded':
        expect(items.length === 2 && isWord(second), 'TYPE, ENCODING');
        return encoded(build(first), second.word);
      case 'hive': {
        const areOptions = options.every(({ label = '', items }) => HIVE_OPTIONS.includes(label) && !items);
        expect(isWord(second) && areOptions, `TYPE, "COLUMNS", and any of ${HIVE_OPTIONS.join('="…", ')}="…"`);
        return hive(build(first), second.word, Object.fromEntries(options.map(({ label, word }) => [label, word])));
      }
      default: {
        const names = ['struct', ...WRAPPERS.keys(), 'generic', 'fixed', 'encoded', 'hive'];
        throw fail(term, `unknown form ${term.word}(…); use one of ${names.join(', ')}`);
      }
    }
  }

  return build(parseTerm(expression), true);
}
