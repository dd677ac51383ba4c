import type { Command } from 'commander';
import {
  type AnyWritable,
  type Codec,
  defaultRegistry,
  type Limits,
  parseType,
  type ReaderOptions,
  type Registry,
  SequenceFileError,
  textIn,
} from '../index.js';
import { limitsOption, namedValues } from './options.js';

/** The flags that say how to read records. */
export interface ReadFlags {
  key?: string;
  value?: string;
  encoding?: string;
  types?: string[];
  alias?: [string, string][];
  limits?: Partial<Limits>;
}

export function addTypeOptions(command: Command): Command {
  const collect = (path: string, earlier: string[] = []) => [...earlier, path];
  return command
    .option('--types <module>', 'a .ts or .js module that exports Writables or codecs; repeatable', collect)
    .option('--alias <class=TYPE>', 'read a class as this type wherever it occurs; repeatable', namedValues);
}

export function addReadOptions(command: Command): Command {
  command
    .option('--key <TYPE>', 'read keys as this type')
    .option('--value <TYPE>', 'read values as this type')
    .option('--encoding <name>', 'decode Text from this encoding, such as gbk');
  return addTypeOptions(command).addOption(limitsOption());
}

export async function readerOptions(flags: ReadFlags): Promise<ReaderOptions> {
  const { key, value, encoding, limits } = flags;
  const { registry, codecs } = await extensions(
    flags,
    encoding === undefined ? defaultRegistry : defaultRegistry.with(textIn(encoding)),
  );
  const typeOf = (expression?: string) => (expression === undefined ? undefined : parseType(expression, registry));
  return { key: typeOf(key), value: typeOf(value), registry, codecs, limits };
}

/** The default registry, with what --types and --alias add. */
export async function registryOf(flags: Pick<ReadFlags, 'types' | 'alias'>): Promise<Registry> {
  return (await extensions(flags, defaultRegistry)).registry;
}

async function extensions(
  { types = [], alias = [] }: ReadFlags,
  base: Registry,
): Promise<{ registry: Registry; codecs: Codec[] }> {
  let registry = base;
  const codecs: Codec[] = [];
  for (const path of types) {
    const { importModule } = await import('../mapreduce/index.js');
    const exported = Object.values(await importModule(path))
      .flat()
      .filter(hasClassName);
    if (exported.length === 0) {
      throw new SequenceFileError('INVALID_OPTION', 'it exports no Writable or codec with a class name', {
        file: path,
      });
    }
    for (const item of exported) {
      if ('loadDecompressor' in item) codecs.push(item);
      else registry = registry.with(item);
    }
  }
  for (const [className, expression] of alias) {
    const isClass = registry.get(expression) !== undefined;
    registry = isClass
      ? registry.withAlias(className, expression)
      : registry.with(parseType(`${className}=${expression}`, registry));
  }
  return { registry, codecs };
}

function hasClassName(value: unknown): value is AnyWritable | Codec {
  return typeof value === 'object' && value !== null && 'className' in value && Boolean(value.className);
}
