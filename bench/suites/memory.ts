import { rmSync, statSync } from 'node:fs';
import { scratch, sentenceFile } from '../support/data.js';
import { measureProcess, seqfile } from '../support/process.js';
import { type Suite, table } from '../support/table.js';

// The copies of 2 million lines that make each file about 2 GB.
const CASES = [
  { name: 'none', layout: [], copies: 10 },
  { name: 'block snappy', layout: ['--codec', 'snappy'], copies: 17 },
];

// Plain JavaScript, since a TypeScript loader has a thread and a heap of its own.
const FOR_EACH = `import { SequenceFileReader } from 'hadoop-seqfile';
let length = 0;
await (await SequenceFileReader.open(process.argv[1])).forEach((key, value) => void (length += value.length));`;

const suite: Suite = async (wanted) => {
  const row = table('Peak memory, MB', 'Layout', 'File, GB', '`write`', '`cat`', '`forEach`');
  for (const { name, layout, copies } of CASES) {
    if (!wanted(name)) continue;
    const file = scratch('large.seq');
    const inputs = Array<string>(copies).fill(sentenceFile(2_000_000));
    const commands = [
      seqfile('write', ...inputs, '-o', file, '--key', 'long', '--value', 'text', '--from', 'lines', ...layout),
      seqfile('cat', file),
      [process.execPath, '--input-type=module', '-e', FOR_EACH, file] as const,
    ];
    const peaks = commands.map((command) => measureProcess(command, '/dev/null').megabytes);
    row(name, statSync(file).size / 1e9, ...peaks);
    rmSync(file);
  }
};

export default suite;
