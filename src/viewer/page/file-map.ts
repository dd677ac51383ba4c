import type { Opened, Span, Survey } from '../model.js';
import { byId, byteSize, count } from './dom.js';

const KEY_STEPS: Record<string, number> = {
  ArrowRight: 0.01,
  ArrowLeft: -0.01,
  PageDown: 0.1,
  PageUp: -0.1,
  Home: -1,
  End: 1,
};

/** A picture of the file from its first byte to its last, which is also its scroll bar. */
export class FileMap {
  private readonly map = byId('map');
  private readonly canvas = byId<HTMLCanvasElement>('map-canvas');
  private survey: Survey | undefined;
  private offset = 0;

  constructor(
    private readonly file: Opened,
    jump: (offset: number) => void,
    signal: AbortSignal,
  ) {
    const { map } = this;
    const go = (offset: number) => {
      this.place(Math.round(Math.min(Math.max(offset, 0), file.size)));
      jump(this.offset);
    };
    const offsetAt = ({ clientX }: MouseEvent) => {
      const { left, width } = map.getBoundingClientRect();
      return ((clientX - left) / width) * file.size;
    };
    map.onpointerdown = (event) => {
      map.setPointerCapture(event.pointerId);
      go(offsetAt(event));
    };
    map.onpointermove = (event) => {
      if (map.hasPointerCapture(event.pointerId)) go(offsetAt(event));
      this.caption(offsetAt(event));
    };
    map.onpointerleave = () => this.caption();
    map.onkeydown = (event) => {
      if (!(event.key in KEY_STEPS)) return;
      event.preventDefault();
      const target = this.offset + KEY_STEPS[event.key] * file.size;
      // A step must leave the block that it starts in.
      const next = event.key === 'ArrowRight' ? this.survey?.spans.find(({ start }) => start > this.offset) : undefined;
      go(Math.max(target, next?.start ?? -Infinity));
    };
    map.ariaValueMax = String(file.size);
    const resizing = new ResizeObserver(() => this.draw());
    resizing.observe(map);
    signal.addEventListener('abort', () => resizing.disconnect());
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => this.draw(), { signal });
    this.place(0);
    this.caption();
  }

  update(survey: Survey): void {
    this.survey = survey;
    this.draw();
    this.caption();
  }

  place(offset: number): void {
    this.offset = offset;
    this.map.ariaValueNow = String(offset);
    this.map.ariaValueText = `byte ${count(offset)}`;
    byId('map-thumb').style.left = `${(100 * offset) / this.file.size}%`;
  }

  private get isCompressed(): boolean {
    return this.file.header.compression !== 'none';
  }

  private heightOf({ start, end, bytes, records }: Span): number {
    return this.isCompressed ? bytes / (end - start) : (end - start) / records;
  }

  private caption(offset = -1): void {
    const within = ({ end }: { end: number }, start: number) => start <= offset && offset < end;
    const damage = this.survey?.damage.find((range) => within(range, range.offset));
    const span = this.survey?.spans.find((each) => within(each, each.start));
    const unit = this.file.header.compression === 'block' ? 'block' : 'run of records between sync markers';
    const legend = this.survey
      ? `Each bar is a ${unit}; a taller one ${this.isCompressed ? 'is more compressed' : 'has larger records'}. `
      : '';
    const about =
      span &&
      `${count(span.records, 'record')} in ${byteSize(span.end - span.start)}${this.isCompressed ? `, compressed ${this.heightOf(span).toFixed(1)} to 1` : ''}`;
    byId('map-caption').textContent =
      offset < 0
        ? `${legend}Click or drag to jump.`
        : `Byte ${count(Math.round(offset))}${damage ? `: damaged, ${damage.reason}` : about ? `: ${about}` : ''}`;
  }

  private draw(): void {
    const { canvas, survey } = this;
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const height = Math.round(canvas.clientHeight * devicePixelRatio);
    Object.assign(canvas, { width, height });
    const pen = canvas.getContext('2d');
    if (!pen || !survey) return;
    const bar = (start: number, end: number, share: number, minWidth: number) => {
      const [left, right] = [start, end].map((offset) => Math.round((offset / this.file.size) * width));
      const barWidth = Math.max(right - left - (right - left > 4 ? 1 : 0), minWidth);
      pen.fillRect(Math.min(left, width - barWidth), height * (1 - share), barWidth, height);
    };
    // The style sheet gives both colours, for the current scheme.
    const style = getComputedStyle(canvas);
    const tallest = Math.max(...survey.spans.map((span) => this.heightOf(span))) || 1;
    pen.fillStyle = style.color;
    for (const span of survey.spans) bar(span.start, span.end, 0.08 + (0.8 * this.heightOf(span)) / tallest, 1);
    pen.fillStyle = style.borderTopColor;
    for (const { offset, end } of survey.damage) bar(offset, end, 1, 3 * devicePixelRatio);
  }
}
