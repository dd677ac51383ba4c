import type { RawBatch } from '../../index.js';
import type { Anchor, DamageRow, Span, Survey } from '../model.js';
import type { Walker } from './walk.js';

const MAX_DRAWN = 1200;
const MAX_SPAN_BYTES = 2 ** 20;

/** Reads a whole file once, to draw it and to number its records. */
export class Surveyor {
  private readonly spans: (Span & { before: number })[] = [];
  private readonly damage: DamageRow[] = [];
  private records = 0;
  private bytes = 0;
  private complete = false;

  constructor(private readonly walker: Walker) {}

  /** `proceed` is called between batches, and may throw to stop it. */
  async run(proceed: (survey: () => Survey) => void): Promise<Survey> {
    for await (const step of this.walker.steps()) {
      if ('kind' in step) this.damage.push(step);
      else this.add(step.batch);
      proceed(() => this.summary());
    }
    this.complete = true;
    return this.summary();
  }

  /** The start of the last span that `fits`, if the survey has got past it. */
  landmark(fits: (anchor: Required<Anchor>) => boolean): Required<Anchor> | undefined {
    const anchorOf = ({ start, before }: Span & { before: number }) => ({ offset: start, index: 0, number: before });
    const at = this.spans.findLastIndex((span) => fits(anchorOf(span)));
    return at < 0 || (at === this.spans.length - 1 && !this.complete) ? undefined : anchorOf(this.spans[at]);
  }

  private add(batch: RawBatch): void {
    const [keys, values] = [batch.keys.bounds, batch.values.bounds];
    let span = this.spans.at(-1);
    for (let i = 0; i < batch.count; i++) {
      const offset = batch.offsetOf(i);
      // A gap before a record is a marker or damage.
      const isNew =
        !span ||
        (offset !== span.start &&
          (offset !== span.end || batch.followsSync(i) || offset - span.start > MAX_SPAN_BYTES));
      if (!span || isNew) {
        span = { start: offset, end: offset, bytes: 0, records: 0, before: this.records };
        this.spans.push(span);
      }
      const size = keys[2 * i + 1] - keys[2 * i] + values[2 * i + 1] - values[2 * i];
      span.end = batch.endOf(i);
      span.bytes += size;
      span.records++;
      this.bytes += size;
      this.records++;
    }
  }

  private summary(): Survey {
    const { spans, damage, records, bytes, complete } = this;
    const storedBytes = spans.reduce((total, { start, end }) => total + end - start, 0);
    const together = Math.ceil(spans.length / MAX_DRAWN);
    const drawn: Span[] = [];
    for (const [i, span] of spans.entries()) {
      if (i % together === 0) drawn.push({ start: span.start, end: 0, bytes: 0, records: 0 });
      const joined = drawn[drawn.length - 1];
      joined.end = span.end;
      joined.bytes += span.bytes;
      joined.records += span.records;
    }
    const shown = damage.filter((_, i) => i % Math.ceil(damage.length / MAX_DRAWN) === 0);
    return {
      spans: drawn,
      spanCount: spans.length,
      damage: shown,
      damageCount: damage.length,
      records,
      bytes,
      storedBytes,
      complete,
    };
  }
}
