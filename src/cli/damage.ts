import { type Command, Option } from 'commander';
import { type Compression, type Damage, listFiles, type ReaderOptions } from '../index.js';
import { addReadOptions, type InputFile, listInputs, type ReadFlags, readerOptions } from './files.js';

/** The flags of the commands that read past damage. */
export interface DamageFlags extends ReadFlags {
  compression?: Compression;
  codec?: string;
  checksums: boolean;
}

export function addDamageOptions(command: Command): Command {
  const layout = new Option('--compression <layout>', 'with --key and --value, stands in for a damaged header');
  return addReadOptions(command)
    .addOption(layout.choices(['none', 'record', 'block']))
    .option('--codec <name>', 'with --key and --value, stands in for a damaged header')
    .option('--no-checksums', 'ignore .crc side files');
}

export async function damageOptions(flags: DamageFlags): Promise<ReaderOptions> {
  const { key, value, compression, codec, checksums } = flags;
  const options = await readerOptions(flags);
  const areNamed = key && value && options.key?.className && options.value?.className;
  return { ...options, checksums, assume: areNamed || compression || codec ? { compression, codec } : undefined };
}

/** Like `listInputs`, but a MapFile is one input, also if it has lost its index. */
export async function listWholeInputs(paths: readonly string[]): Promise<InputFile[]> {
  const { basename, dirname } = await import('node:path');
  const files = await listInputs(paths);
  const inputs = new Map<string, InputFile>();
  for (const file of files) {
    const directory = dirname(file.name);
    const isPart = MAP_FILE_PARTS.includes(basename(file.name)) && !paths.includes(file.name);
    const names = isPart ? (await listFiles([directory])).map(({ name }) => name) : [];
    const isMapFile = names.includes('data') && names.every((name) => MAP_FILE_PARTS.includes(name));
    if (isMapFile) inputs.set(directory, { name: directory, size: file.size, source: () => directory });
    else inputs.set(file.name, file);
  }
  return [...inputs.values()];
}

const MAP_FILE_PARTS = ['data', 'index', 'bloom'];

export function describeDamage(name: string, { start, end, error }: Damage): string {
  return end > start ? `${error.file ?? name}: bytes ${start} to ${end}: ${error.reason}` : error.message;
}
