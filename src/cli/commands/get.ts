import { type Command, Option } from 'commander';
import { type Closest, PartitionedMapFileReader, parseValue, printValue, SequenceFileError } from '../../index.js';
import { addReadOptions, type ReadFlags, readerOptions } from '../files.js';
import { examples, TYPE_HELP } from '../options.js';
import { print } from '../terminal.js';

interface GetFlags extends ReadFlags {
  closest?: Closest;
  format: 'text' | 'jsonl' | 'raw';
}

export function addGet(program: Command): void {
  const command = program
    .command('get')
    .description('print the value of a key in a MapFile')
    .argument('<mapfile>', "a MapFile, or a job's directory of them")
    .argument('<key>', 'as text, or as JSON for a type without a text form')
    .addOption(
      new Option('--closest <side>', 'accept the nearest key on this side, and print it too').choices([
        'before',
        'after',
      ]),
    )
    .addOption(
      new Option('--format <name>', 'jsonl and raw print the record as cat does')
        .choices(['text', 'jsonl', 'raw'])
        .default('text'),
    );
  addReadOptions(command)
    .addHelpText('after', TYPE_HELP)
    .addHelpText('after', examples('get counts/ hadoop', 'get prices.map 1700000000 --closest before', 'get ids -- -5'))
    .action(get);
}

async function get(path: string, text: string, flags: GetFlags): Promise<void> {
  const { closest, format } = flags;
  // Nothing on disk says which partitioner a job used.
  const reader = await PartitionedMapFileReader.open(path, { ...(await readerOptions(flags)), partition: 'any' });
  try {
    const record = await reader.getRaw(await parseValue(reader.keyType, text), closest);
    if (!record) {
      const reason = `there is no key ${closest ? `at or ${closest} ` : ''}${JSON.stringify(text)}`;
      throw new SequenceFileError('NOT_FOUND', reason, { file: path });
    }
    const key = printValue(reader.keyType, record.key, format);
    const value = printValue(reader.valueType, record.value, format);
    const line = format !== 'text' ? ['{"key":', key, ',"value":', value, '}'] : closest ? [key, '\t', value] : [value];
    await print(Buffer.concat([...line, '\n'].map((part) => (typeof part === 'string' ? Buffer.from(part) : part))));
  } finally {
    await reader.close();
  }
}
