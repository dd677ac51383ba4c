import { proxy, type Remote } from 'comlink';
import { type Anchor, messageOf, type Opened, type Reading, type RecordRow } from '../model.js';
import type { Session } from '../worker/session.js';
import { DetailPanel } from './detail-panel.js';
import { byId, byteSize, count, download, say } from './dom.js';
import { FileMap } from './file-map.js';
import { showSummary } from './summary.js';
import { Table } from './table.js';
import { TypesPanel } from './types-panel.js';

// A larger file is read through only when the user asks.
const MAX_SURVEYED_BYTES = 256 * 2 ** 20;

/** Returns a function that runs one call at a time, and of those that wait only the last. */
function latestOnly<T>(run: (argument: T) => Promise<void>, onError: (error: unknown) => void): (argument: T) => void {
  let waiting: [T] | undefined;
  let running = false;
  return async (argument) => {
    waiting = [argument];
    if (running) return;
    running = true;
    while (waiting) {
      const [next] = waiting;
      waiting = undefined;
      await run(next).catch(onError);
    }
    running = false;
  };
}

/** Joins the parts of the page for one open file. */
export class FileView {
  private readonly table: Table;
  private readonly map: FileMap;
  private readonly types: TypesPanel;
  private readonly query = byId<HTMLInputElement>('query');
  /** Whether the table lists matches. */
  private searching = false;
  /** Counts searches and exports, so that one that was replaced says no more. */
  private work = 0;

  constructor(
    private readonly session: Remote<Session>,
    private readonly file: Opened,
    private readonly name: string,
    signal: AbortSignal,
  ) {
    const onError = (error: unknown) => say(messageOf(error), true);
    const details = new DetailPanel(name);
    const onSelect = latestOnly(async (row: RecordRow) => {
      const detail = await session.detail(row);
      if (detail) details.show(row, detail);
    }, onError);
    const jump = latestOnly(async (offset: number) => this.show(await session.atOffset(offset)), onError);
    this.map = new FileMap(file, jump, signal);
    this.table = new Table(session, { onSelect, onMove: (offset) => this.map.place(offset), onError });
    this.types = new TypesPanel(
      file,
      latestOnly((reading) => this.reread(reading, onSelect), onError),
    );

    const on = (id: string, type: string, act: (event: Event) => unknown) => {
      byId(id).addEventListener(type, (event) => Promise.resolve(act(event)).catch(onError), { signal });
    };
    const submitted = (act: () => unknown) => (event: Event) => {
      event.preventDefault();
      return act();
    };
    on(
      'search',
      'submit',
      submitted(() => this.search()),
    );
    on('query', 'input', () => this.query.value === '' && this.searching && this.show(this.table.selected));
    on(
      'go-to',
      'submit',
      submitted(() => this.goTo()),
    );
    on('cancel', 'click', () => session.cancel());
    on('export-jsonl', 'click', () => this.export('jsonl'));
    on('export-csv', 'click', () => this.export('csv'));
    on('survey', 'click', () => this.survey());
    on('rows', 'keydown', (event) => {
      const { key } = event as KeyboardEvent;
      if (key === 'Enter' && this.searching) return this.show(this.table.selected);
      if (key !== 'Home' && key !== 'End') return undefined;
      event.preventDefault();
      return jump(key === 'Home' ? 0 : file.size);
    });
    this.query.value = byId<HTMLInputElement>('record-number').value = '';
    this.progress();
    showSummary(file);
    byId('survey').hidden = file.size <= MAX_SURVEYED_BYTES;
    byId('toolbar').inert = file.problem !== undefined;
    if (file.problem) this.table.list([], file.problem);
    else this.start().catch(onError);
  }

  private async start(): Promise<void> {
    this.table.list([], 'Reading…');
    const focused = document.activeElement;
    await this.table.show();
    // The user may have begun to type meanwhile.
    if (document.activeElement === focused) byId('rows').focus();
    this.types.suggest(await this.session.suggestions());
    if (this.file.size <= MAX_SURVEYED_BYTES) await this.survey();
  }

  private async survey(): Promise<void> {
    byId('survey').hidden = true;
    const update = (survey: Parameters<FileMap['update']>[0]) => {
      this.map.update(survey);
      showSummary(this.file, survey);
    };
    const survey = await this.session.survey(proxy(update));
    update(survey);
    if (survey.damageCount > 0)
      say(
        `The file is damaged in ${count(survey.damageCount, 'place')}, marked in red. Its intact records are shown.`,
        true,
      );
    // The rows can have numbers now.
    const { top } = this.table;
    if (!this.searching && top && top.number === undefined) await this.table.show(top, false);
  }

  /** Leaves any search, and goes to a record. */
  private async show(anchor: Anchor | undefined): Promise<void> {
    if (this.searching) {
      this.searching = false;
      this.work++;
      this.progress();
      say('');
      await this.session.cancel();
    }
    await this.table.show(anchor);
  }

  private async goTo(): Promise<void> {
    const number = byId<HTMLInputElement>('record-number').valueAsNumber;
    say(`Looking for record ${count(number)}…`);
    const anchor = await this.session.atNumber(number - 1);
    if (anchor) await this.show(anchor);
    say(anchor ? '' : `The file has no record ${count(number)}.`, !anchor);
  }

  private async reread(reading: Reading, showDetail: (row: RecordRow) => void): Promise<void> {
    this.types.showProblems(await this.session.read(reading));
    if (this.table.selected) showDetail(this.table.selected);
    if (this.searching) void this.search();
    else if (!this.file.problem) await this.table.show(this.table.top, false);
  }

  private async search(): Promise<void> {
    const { value } = this.query;
    if (value === '') return this.show(this.table.selected);
    const work = ++this.work;
    this.searching = true;
    let listed = -1;
    const report = (position: number, matches: RecordRow[]) => {
      if (work !== this.work) return;
      this.progress(position, `Searching: ${count(matches.length, 'match', 'matches')} so far`);
      if (matches.length > listed) this.table.list(matches, 'Searching…');
      listed = matches.length;
    };
    report(0, []);
    const { matches, complete } = await this.session
      .search(value, proxy(report))
      .finally(() => work === this.work && this.progress());
    if (work !== this.work) return;
    this.work++;
    this.table.list(matches, complete ? 'No record matches.' : 'No record matched before the search was stopped.');
    const advice = matches.length > 0 ? ' Select one and press Enter to see it in its place.' : '';
    say(
      `${count(matches.length, 'match', 'matches')} ${complete ? 'in the whole file' : 'before the search stopped'}.${advice}`,
    );
  }

  private async export(format: 'jsonl' | 'csv'): Promise<void> {
    const work = ++this.work;
    const report = (position: number) => void (work === this.work && this.progress(position, 'Exporting'));
    report(0);
    const result = await this.session
      .export(format, proxy(report))
      .finally(() => work === this.work && this.progress());
    if (work !== this.work) return;
    this.work++;
    if (!result) return say('The export was cancelled.');
    const { blob, records, escapedCells, skippedRanges } = result;
    download(blob, `${this.name}.${format}`);
    const formulas =
      escapedCells > 0 ? ` ${count(escapedCells, 'cell')} got an apostrophe, so as not to run as a formula.` : '';
    const skipped = skippedRanges > 0 ? ` ${count(skippedRanges, 'damaged range')} had to be left out.` : '';
    say(`Exported ${count(records, 'record')}, ${byteSize(blob.size)}.${formulas}${skipped}`, skippedRanges > 0);
  }

  private progress(position?: number, label?: string): void {
    byId('working').hidden = position === undefined;
    byId<HTMLProgressElement>('progress').value = (position ?? 0) / this.file.size;
    if (label) say(`${label}…`);
  }
}
