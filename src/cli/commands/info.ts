import type { Command } from 'commander';
import { findCodec, measure, type ReaderOptions, type SequenceFileReader, type SizeSummary } from '../../index.js';
import { addReadOptions, eachReader, listInputs, type ReadFlags, readerOptions } from '../files.js';
import { contentRows, examine, type Side } from '../info/contents.js';
import { type Samples, sampler } from '../info/samples.js';
import { examples, PATH_HELP } from '../options.js';
import { endProgress } from '../progress.js';
import { notify, print, printable } from '../terminal.js';

const MAX_EXACT_BYTES = 256 * 2 ** 20;
const SAMPLE_BYTES = 2 * 2 ** 20;
const MAX_EXACT_REMOTE_BYTES = 4 * 2 ** 20;
const REMOTE_SAMPLE_BYTES = 512 * 1024;

interface InfoFlags extends ReadFlags {
  json?: boolean;
  full?: boolean;
}

export function addInfo(program: Command): void {
  const command = program
    .command('info')
    .description("show a file's header and statistics, and what its records look like")
    .argument('<path...>', PATH_HELP)
    .option('--json', 'print one JSON object a file, each on a line')
    .option('--full', 'read all of a file over 256 MiB (4 MiB if remote), instead of estimating from its start');
  addReadOptions(command).addHelpText('after', examples('info part-00000', 'info output/ --json')).action(info);
}

async function info(paths: string[], flags: InfoFlags): Promise<void> {
  const files = await listInputs(paths);
  const options = await readerOptions(flags);
  await eachReader(files, options, async (reader, file) => {
    const isRemote = /^(?!file:)[a-z][a-z0-9+.-]+:\/\//i.test(file.name);
    const [maxExact, sample] = isRemote
      ? [MAX_EXACT_REMOTE_BYTES, REMOTE_SAMPLE_BYTES]
      : [MAX_EXACT_BYTES, SAMPLE_BYTES];
    const sampled = !flags.full && (reader.size ?? 0) > maxExact;
    const { report, error } = await inspect(reader, sampled ? sample : Infinity, options);
    endProgress();
    await print(flags.json ? `${jsonLine(report)}\n` : `${file === files[0] ? '' : '\n'}${describe(report)}`);
    if (error) notify(error.message);
    // The header is what was asked for, and an unknown codec does not spoil that.
    if (error && error.code !== 'UNKNOWN_CODEC') process.exitCode = 1;
    return true;
  });
}

/** `JSON.stringify` leaves DEL and the C1 controls as they are, and terminals obey those too. */
function jsonLine(report: object): string {
  return JSON.stringify(report).replace(/\p{Cc}/gu, (control) => `\\u00${control.charCodeAt(0).toString(16)}`);
}

async function inspect(reader: SequenceFileReader, maxBytes: number, options: ReaderOptions) {
  const { header } = reader;
  const samples: Samples = { key: [], value: [] };
  const { records, syncs, keyBytes, valueBytes, end, complete, error } = await measure(reader, {
    onBatch: sampler(samples),
    maxBytes,
  });
  const size = reader.size ?? (complete ? end : null);
  const contents = (side: Side) => (records > 0 ? examine(reader, side, samples[side], options) : undefined);
  const report = {
    file: reader.name,
    size,
    version: header.version,
    keyClass: header.keyClass,
    valueClass: header.valueClass,
    compression: header.compression,
    codecClass: header.codecClass ?? null,
    codec: (header.codecClass && findCodec(header.codecClass)?.name) ?? null,
    sync: header.sync ? Buffer.from(header.sync).toString('hex') : null,
    headerBytes: header.length,
    metadata: header.metadata,
    records: complete ? records : null,
    estimatedRecords:
      complete || error || !size ? undefined : Math.round((records * (size - header.length)) / (end - header.length)),
    measured: { bytes: end, records, syncs, keyBytes, valueBytes },
    key: await contents('key'),
    value: await contents('value'),
    error: error && { code: error.code, offset: error.offset, message: error.reason },
  };
  return { report, error };
}

function describe(report: Awaited<ReturnType<typeof inspect>>['report']): string {
  const { measured, error, estimatedRecords } = report;
  const sizes = ({ total, min, max }: SizeSummary) =>
    `${total} bytes; ${min === max ? `${min} each` : `${min} to ${max}, mean ${(total / measured.records).toFixed(1)}`}`;
  const partial = error
    ? `unknown${measured.records > 0 ? `; ${measured.records} are intact before byte ${error.offset ?? measured.bytes}` : ''}`
    : `about ${estimatedRecords}; the figures below are for the first ${measured.records} (--full reads all)`;
  const ratio = (measured.keyBytes.total + measured.valueBytes.total) / (measured.bytes - report.headerBytes);
  const hasRecords = measured.records > 0;
  const rows: [string, unknown][] = [
    ['File', report.file],
    ['Size', report.size !== null && `${report.size} bytes`],
    ['Version', report.version],
    ['Key class', report.keyClass],
    ['Value class', report.valueClass],
    ['Compression', report.compression],
    ['Codec', report.codecClass !== null && `${report.codecClass} (${report.codec ?? 'unknown'})`],
    ['Sync marker', report.sync ?? false],
    ...Object.entries(report.metadata).map(([name, value]): [string, string] => ['Metadata', `${name}=${value}`]),
    ['Records', report.records ?? partial],
    [report.compression === 'block' ? 'Blocks' : 'Syncs', hasRecords && measured.syncs],
    ['Keys', hasRecords && sizes(measured.keyBytes)],
    ['Values', hasRecords && sizes(measured.valueBytes)],
    ['Ratio', hasRecords && report.compression !== 'none' && `${ratio.toFixed(2)} to 1`],
    ...contentRows('key', report.key),
    ...contentRows('value', report.value),
  ];
  return rows
    .map(([label, value]) =>
      value === false ? '' : `${(label && `${label}:`).padEnd(13)}${printable(String(value))}\n`,
    )
    .join('');
}
