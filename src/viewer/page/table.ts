import type { Remote } from 'comlink';
import type { Anchor, Cell, RecordRow, Row } from '../model.js';
import type { Session } from '../worker/session.js';
import { byId, count, element, visible } from './dom.js';

// As in the style sheet.
const ROW_HEIGHT = 28;
const PAGE_ROWS = 120;
const MAX_ROWS = 5 * PAGE_ROWS;
const MARGIN = 40 * ROW_HEIGHT;

interface Listeners {
  onSelect(row: RecordRow): void;
  /** Told the offset of the top row. */
  onMove(offset: number): void;
  onError(error: unknown): void;
}

const isRecord = (row: Row | undefined): row is RecordRow => row?.kind === 'record';
const isSame = (row: Row, anchor: Anchor | undefined) =>
  isRecord(row) && row.offset === anchor?.offset && row.index === anchor.index;

/** A window of a few hundred rows, which slides over the file as it is scrolled. */
export class Table {
  selected: RecordRow | undefined;
  private readonly scroller = byId('rows');
  private rows: Row[] = [];
  private more = { before: false, after: false };
  /** Changes whenever the window is replaced, which outdates what is being fetched for the old one. */
  private generation = 0;
  private extending = false;

  constructor(
    private readonly session: Remote<Session>,
    private readonly listeners: Listeners,
  ) {
    const { scroller } = this;
    scroller.replaceChildren();
    scroller.onscroll = () => this.moved();
    scroller.onkeydown = (event) => this.press(event);
    scroller.onclick = ({ target }) =>
      this.select([...scroller.children].findIndex((row) => row.contains(target as Node)));
  }

  /** The first record in view. */
  get top(): RecordRow | undefined {
    return this.rows.slice(Math.floor(this.scroller.scrollTop / ROW_HEIGHT)).find(isRecord);
  }

  /** Puts a record at the top, or the start of the file. */
  async show(anchor?: Anchor, select = true): Promise<void> {
    const generation = ++this.generation;
    const { rows, more } = await this.session.after(anchor, PAGE_ROWS);
    // Near the end, earlier rows have to fill the view.
    const earlier = anchor && !more ? await this.session.before(anchor, PAGE_ROWS) : undefined;
    if (generation !== this.generation) return;
    const at = earlier?.rows.length ?? 0;
    this.replace(
      [...(earlier?.rows ?? []), ...rows],
      earlier?.more ?? anchor !== undefined,
      more,
      'This file has no records.',
    );
    this.scroller.scrollTop = at * ROW_HEIGHT;
    if (select) this.select(at + Math.max(rows.findIndex(isRecord), 0));
    this.moved();
  }

  /** Shows these rows alone, in place of the file. */
  list(rows: Row[], emptyMessage: string): void {
    this.generation++;
    const { scrollTop } = this.scroller;
    this.replace(rows, false, false, emptyMessage);
    this.scroller.scrollTop = scrollTop;
  }

  private replace(rows: Row[], before: boolean, after: boolean, emptyMessage: string): void {
    this.rows = rows;
    this.more = { before, after };
    this.scroller.replaceChildren(...rows.map((row) => this.render(row)));
    // A scroll bar would show the window, and not the file.
    this.scroller.classList.toggle('sliding', before || after);
    byId('no-rows').textContent = rows.length === 0 ? emptyMessage : '';
  }

  private moved(): void {
    const offset = this.rows[Math.floor(this.scroller.scrollTop / ROW_HEIGHT)]?.offset;
    if (offset !== undefined) this.listeners.onMove(offset);
    if (this.extending) return;
    this.extending = true;
    this.extend().then((grew) => {
      this.extending = false;
      if (grew) this.moved();
    }, this.listeners.onError);
  }

  /** Adds rows at an edge that is near, drops as many at the other, and returns whether to look again. */
  private async extend(): Promise<boolean> {
    const { scroller, generation, more, rows } = this;
    const [first, last] = [rows.find(isRecord), rows.findLast(isRecord)];
    const forwards = more.after && scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < MARGIN;
    if (!first || !last || !(forwards || (more.before && scroller.scrollTop < MARGIN))) return false;
    // The edge's record is fetched again, and with it any damage beside it.
    const again = forwards ? rows.length - rows.indexOf(last) : rows.indexOf(first);
    const fetched = await (forwards
      ? this.session.after(last, again + PAGE_ROWS)
      : this.session.before(first, again + PAGE_ROWS));
    if (generation !== this.generation) return true;
    const added = forwards ? fetched.rows.slice(again) : fetched.rows.slice(0, fetched.rows.length - again);
    const excess = Math.max(rows.length + added.length - MAX_ROWS, 0);
    const { scrollTop } = scroller;
    scroller[forwards ? 'append' : 'prepend'](...added.map((row) => this.render(row)));
    for (let i = 0; i < excess; i++) scroller[forwards ? 'firstElementChild' : 'lastElementChild']?.remove();
    this.rows = forwards ? [...rows, ...added].slice(excess) : [...added, ...rows].slice(0, MAX_ROWS);
    more[forwards ? 'after' : 'before'] = fetched.more && added.length > 0;
    if (excess > 0) more[forwards ? 'before' : 'after'] = true;
    scroller.scrollTop = scrollTop + (forwards ? -excess : added.length) * ROW_HEIGHT;
    return true;
  }

  private select(at: number): void {
    const row = this.rows[at];
    if (!isRecord(row)) return;
    this.selected = row;
    for (const [i, child] of [...this.scroller.children].entries()) markSelected(child, i === at);
    this.scroller.children[at].scrollIntoView({ block: 'nearest' });
    this.listeners.onSelect(row);
  }

  private press(event: KeyboardEvent): void {
    const { scroller, rows } = this;
    const page = Math.floor(scroller.clientHeight / ROW_HEIGHT) - 1;
    const distance = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page }[event.key];
    if (!distance) return;
    event.preventDefault();
    const current = rows.findIndex((row) => isSame(row, this.selected));
    let at =
      current < 0
        ? Math.floor(scroller.scrollTop / ROW_HEIGHT)
        : Math.min(Math.max(current + distance, 0), rows.length - 1);
    while (rows[at]?.kind === 'damage') at += Math.sign(distance);
    this.select(at);
  }

  private render(row: Row): HTMLElement {
    const made = isRecord(row)
      ? element(
          'div',
          'row',
          cell({ text: row.number === undefined ? `@${count(row.offset)}` : count(row.number + 1) }),
          cell(row.key),
          cell(row.value),
        )
      : element(
          'div',
          'row damage',
          cell({ text: `Damage at bytes ${count(row.offset)} to ${count(row.end)}: ${row.reason}` }),
        );
    made.role = 'row';
    markSelected(made, isSame(row, this.selected));
    return made;
  }
}

function markSelected(row: Element, isSelected: boolean): void {
  row.ariaSelected = String(isSelected);
  if (isSelected) row.id = 'selected-row';
  else row.removeAttribute('id');
}

function cell({ text, note }: Cell): HTMLElement {
  const made = element('span', note, visible(text));
  made.role = 'gridcell';
  return made;
}
