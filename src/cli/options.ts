import { type Command, InvalidArgumentError, Option } from 'commander';
import { codecs, type LayoutOptions, type Limits } from '../index.js';

export const PATH_HELP = 'files, directories, globs, or - for standard input';

export const TYPE_HELP = `
A TYPE is a Java class name, a short name or an expression:
  null boolean byte short int long vint vlong float double text text-bytes text-lossy utf8 bytes md5 map
  jutf string32 char decimal date timestamp fixed(N) rest
  struct(id:int,name:text)  array(T)  varray(T)  nullable(T)  optional(T)  array2d(T)  generic(T,...)
  json(text)  protobuf(bytes)  encoded(bytes,gbk)  hive(text,"id bigint, tags array<string>")
To write an expression, give it its Java name: com.acme.Row=struct(...)`;

export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line.includes('| seqfile') ? '' : 'seqfile '}${line}`).join('\n')}`;
}

export function wholeNumber(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError('Expected a whole number.');
  return Number(text);
}

/** Bytes, with an optional K, M or G. */
export function byteSize(text: string): number {
  const match = /^(\d{1,15}(?:\.\d+)?)\s*([KMG]?)(i?)B?$/i.exec(text);
  if (!match) throw new InvalidArgumentError('Expected a size such as 500M or 2G.');
  return Math.floor(Number(match[1]) * (match[3] ? 1024 : 1000) ** ' KMG'.indexOf(match[2].toUpperCase() || ' '));
}

/** Collects a repeated `name=value` option. */
export function namedValues(text: string, earlier: [string, string][] = []): [string, string][] {
  const at = text.indexOf('=');
  if (at < 1) throw new InvalidArgumentError('Expected name=value.');
  return [...earlier, [text.slice(0, at), text.slice(at + 1)]];
}

export function limitsOption(): Option {
  return new Option('--limits <name=N>', 'change a limit, such as maxRecordBytes=2000000000; repeatable').argParser(
    (text, earlier?: Partial<Limits>) => {
      const [[name, value]] = namedValues(text);
      return { ...earlier, [name]: wholeNumber(value) };
    },
  );
}

/** What `addOutputOptions` parses to. Its names are the writer's. */
export interface OutputFlags extends LayoutOptions {
  output: string;
  overwrite?: boolean;
}

/** The options of a command that makes a SequenceFile. */
export function addOutputOptions(command: Command, defaults?: string): Command {
  const writable = Object.values(codecs).filter((codec) => codec.loadCompressor);
  return command
    .requiredOption('-o, --output <path>', 'the file to write, or - for standard output')
    .option('--overwrite', 'replace the output if it exists')
    .addOption(
      new Option('--compression <layout>', defaults ?? 'default: none, or block with --codec').choices([
        'none',
        'record',
        'block',
      ]),
    )
    .addOption(new Option('--codec <name>', defaults ?? 'default: zlib').choices(writable.map(({ name }) => name)))
    .option('--level <n>', 'compression level', wholeNumber)
    .option('--block-size <bytes>', 'keys and values in a block (default: 1000000)', wholeNumber)
    .option('--sync-interval <bytes>', 'distance between sync markers (default: 102400)', wholeNumber)
    .option('--metadata <name=value>', 'a pair for the header; repeatable', namedValues)
    .option('--sync <hex>', 'a fixed sync marker of 32 hex digits, for reproducible files')
    .addOption(
      new Option('--backend <name>', "portable writes Hadoop's exact zlib and gzip bytes").choices([
        'auto',
        'portable',
      ]),
    );
}
