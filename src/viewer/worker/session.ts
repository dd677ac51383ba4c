import { findCodec, named, printRecords, type RawBatch, SequenceFileError, SequenceFileReader } from '../../index.js';
import type {
  Anchor,
  DamageRow,
  Detail,
  ExportResult,
  Opened,
  Reading,
  RecordRow,
  Row,
  Rows,
  Side,
  Survey,
} from '../model.js';
import { detailOf, suggest } from './describe.js';
import { Field } from './field.js';
import { sampleFile } from './sample.js';
import { Surveyor } from './survey.js';
import { type Place, Walker } from './walk.js';

const SAMPLES = 300;
const MAX_MATCHES = 1000;
const REPORT_MS = 100;
const utf8 = new TextDecoder();

/** Everything that the page asks about one file. The page starts a new worker for each. */
export class Session {
  private opened!: Opened;
  private walker!: Walker;
  private surveyor!: Surveyor;
  private fields!: Record<Side, Field>;
  /** The search or export that may go on. */
  private work = 0;

  sample(): Promise<File> {
    return sampleFile();
  }

  async open(source: Blob | string): Promise<Opened> {
    const reader = await SequenceFileReader.open(source, { name: '' });
    const { header, size = 0 } = reader;
    const codec = header.codecClass && findCodec(header.codecClass)?.name;
    await reader.close();
    this.walker = new Walker(source, header.compression === 'block');
    this.surveyor = new Surveyor(this.walker);
    const nothing = { known: true, suggestions: [] };
    const problem =
      header.codecClass && !codec
        ? `The file is compressed with ${header.codecClass}, a codec that is not built in.`
        : undefined;
    this.opened = { header, size, codec, problem, sides: { key: nothing, value: nothing } };
    await this.read({ key: '', value: '', encoding: '' });
    return this.opened;
  }

  /** Apart from `open`, so that the first records need not wait for it. */
  async suggestions(): Promise<Opened['sides']> {
    const places = (await this.walker.forward(undefined, SAMPLES)).filter((entry) => 'anchor' in entry);
    return {
      key: await suggest(
        this.fields.key,
        places.map(({ batch, index }) => batch.keyBytes(index)),
      ),
      value: await suggest(
        this.fields.value,
        places.map(({ batch, index }) => batch.valueBytes(index)),
      ),
    };
  }

  /** Changes how records are read, and gives what is wrong with a side's type. That side then stays as it was. */
  async read(reading: Reading): Promise<Partial<Record<Side, string>>> {
    const problems: Partial<Record<Side, string>> = {};
    const fields = { ...this.fields };
    for (const side of ['key', 'value'] as const) {
      try {
        fields[side] = await Field.create(this.opened.header[`${side}Class`], reading[side], reading.encoding);
      } catch (error) {
        if (!(error instanceof SequenceFileError)) throw error;
        problems[side] = error.reason.replace(/^in the type .*?, at character/s, 'At character');
      }
    }
    this.fields = fields;
    return problems;
  }

  survey(onProgress: (survey: Survey) => void): Promise<Survey> {
    const report = throttled();
    return this.surveyor.run((survey) => report(() => onProgress(survey())));
  }

  /** Rows from the record at `from` on, or from the start. */
  async after(from: Anchor | undefined, count: number): Promise<Rows> {
    const entries = await this.walker.forward(from, count + 1);
    const number = from ? (from.number ?? (await this.numberOf(from))) : 0;
    return { rows: this.rowsOf(entries.slice(0, count), number), more: entries.length > count };
  }

  async before(to: Anchor, count: number): Promise<Rows> {
    const entries = await this.walker.backward(to, count + 1);
    const kept = entries.slice(-count);
    const number = to.number ?? (await this.numberOf(to));
    const first = number === undefined ? undefined : number - kept.filter((entry) => 'anchor' in entry).length;
    return { rows: this.rowsOf(kept, first), more: entries.length > count };
  }

  /** The record that holds a byte, or the first of its block. At the file's size, it is the last record. */
  async atOffset(offset: number): Promise<Anchor | undefined> {
    const entries = await this.walker.backward({ offset: offset + 1, index: 0 }, 1);
    const anchor = entries.findLast((entry) => 'anchor' in entry)?.anchor;
    return anchor && offset < this.opened.size ? { ...anchor, index: 0 } : anchor;
  }

  async atNumber(number: number): Promise<Anchor | undefined> {
    const mark = this.surveyor.landmark((anchor) => anchor.number <= number);
    let left = number - (mark?.number ?? 0);
    for await (const step of this.walker.steps(mark?.offset)) {
      if ('kind' in step) continue;
      if (left < step.batch.count) return { ...step.place(left).anchor, number };
      left -= step.batch.count;
    }
    return undefined;
  }

  async detail(anchor: Anchor): Promise<Detail | undefined> {
    const place = (await this.walker.forward(anchor, 2)).find((entry) => 'anchor' in entry);
    return place && detailOf(place, this.fields);
  }

  /** Looks through the whole file, whatever the case. It ends early at `cancel`, or with enough matches. */
  async search(
    query: string,
    onProgress: (position: number, matches: RecordRow[]) => void,
  ): Promise<{ matches: RecordRow[]; complete: boolean }> {
    const work = ++this.work;
    const wanted = query.toLowerCase();
    const report = throttled();
    const matches: RecordRow[] = [];
    let number = 0;
    for await (const step of this.walker.steps()) {
      if ('kind' in step) continue;
      const { batch } = step;
      const tests = (['key', 'value'] as const).flatMap((side) => this.matcher(batch, side, wanted) ?? []);
      for (let index = 0; tests.length > 0 && index < batch.count && matches.length < MAX_MATCHES; index++) {
        if (tests.some((test) => test(index))) matches.push(this.rowOf(step.place(index), number + index));
      }
      number += batch.count;
      if (work !== this.work || matches.length === MAX_MATCHES) return { matches, complete: false };
      report(() => onProgress(batch.endOf(batch.count - 1), matches));
    }
    return { matches, complete: true };
  }

  /** Gives nothing if it is cancelled. */
  async export(format: 'jsonl' | 'csv', onProgress: (position: number) => void): Promise<ExportResult | undefined> {
    const work = ++this.work;
    const report = throttled();
    const result = { records: 0, escapedCells: 0, skippedRanges: 0 };
    const typeOf = (side: Side) => named(this.opened.header[`${side}Class`], this.fields[side].type);
    const options = { key: typeOf('key'), value: typeOf('value'), name: '' };
    // Where the user has typed a layout, a record that does not fit it must fail the export, and not pass for damage.
    const isTyped = this.fields.key.isChosen || this.fields.value.isChosen;
    const onDamage = isTyped ? undefined : () => void result.skippedRanges++;
    const reader = await SequenceFileReader.open(this.walker.source, { ...options, onDamage });
    // The browser keeps large Blobs on disk.
    const parts: Blob[] = [];
    for await (const { bytes, records, escapedCells } of printRecords(reader, { format })) {
      if (work !== this.work) return undefined;
      parts.push(new Blob([bytes as Uint8Array<ArrayBuffer>]));
      result.records += records;
      result.escapedCells += escapedCells;
      report(() => onProgress(reader.position));
    }
    return { ...result, blob: new Blob(parts, { type: 'application/octet-stream' }) };
  }

  cancel(): void {
    this.work++;
  }

  /** A test for the records of one batch, or nothing if none can match. */
  private matcher(batch: RawBatch, side: Side, wanted: string): ((index: number) => boolean) | undefined {
    const field = this.fields[side];
    const { bytes, bounds } = side === 'key' ? batch.keys : batch.values;
    const holds = (text: string) => text.toLowerCase().includes(wanted);
    if (field.isStoredAsSearched && !holds(utf8.decode(bytes.subarray(bounds[0], bounds[bounds.length - 1]))))
      return undefined;
    if (/^(int\d+|boolean|null)$/.test(String(field.type.shape)) && !/^(-?\d*|[a-z()]{1,6})$/.test(wanted))
      return undefined;
    return (index) => holds(field.searchable(bytes.subarray(bounds[2 * index], bounds[2 * index + 1])));
  }

  private async numberOf(anchor: Anchor): Promise<number | undefined> {
    const mark = this.surveyor.landmark(({ offset }) => offset <= anchor.offset);
    if (!mark || mark.offset === anchor.offset) return mark && mark.number + anchor.index;
    let { number } = mark;
    for await (const step of this.walker.steps(mark.offset)) {
      if ('kind' in step) continue;
      const before = step.countBefore(anchor);
      number += before;
      if (before < step.batch.count) break;
    }
    return number;
  }

  private rowsOf(entries: (Place | DamageRow)[], first: number | undefined): Row[] {
    let next = first;
    return entries.map((entry) =>
      'anchor' in entry ? this.rowOf(entry, next === undefined ? undefined : next++) : entry,
    );
  }

  private rowOf({ batch, index, anchor }: Place, number: number | undefined): RecordRow {
    const { key, value } = this.fields;
    return {
      kind: 'record',
      ...anchor,
      number,
      key: key.cell(batch.keyBytes(index)),
      value: value.cell(batch.valueBytes(index)),
    };
  }
}

function throttled(): (report: () => void) => void {
  let last = performance.now();
  return (report) => {
    if (performance.now() - last < REPORT_MS) return;
    last = performance.now();
    report();
  };
}
