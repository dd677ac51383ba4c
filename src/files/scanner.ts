import { TASKS_IN_FLIGHT } from '#codec-threads';
import { indexOfBytes } from '../bytes/arrays.js';
import { entryCount } from '../bytes/column.js';
import { BufferPool } from '../bytes/pool.js';
import { locate, type SequenceFileError } from '../errors.js';
import { RawBatch } from '../format/batch.js';
import { type ExpandOptions, type Expansion, expand, frameCount } from '../format/expand.js';
import { type Header, MARKER_LENGTH, parseHeader } from '../format/header.js';
import type { Block, BodyParser, Frame } from '../format/parser.js';
import type { Limits } from '../limits.js';
import { type Input, MAX_LENT_BYTES } from '../storage/input.js';

const MAX_BYTES_AHEAD = 8 * 2 ** 20;
const USUAL_DEPTH = 3;
const NOTICEABLE_WAIT_MS = 0.25;
const DEPTH_DECAY = 1 / 16;

export async function readHeader(input: Input, limits: Limits, offset = 0): Promise<Header> {
  const steps = parseHeader(limits);
  let step = steps.next();
  // A long header is fetched in growing steps, so that its pieces are joined only a few times.
  while (!step.done) step = steps.next(await input.fill(offset, step.value > 4096 ? 2 * step.value : step.value));
  return step.value;
}

/** The offset of the first marker that starts at or after `from` and before `before`, by Hadoop's rule. */
export async function findSync(
  input: Input,
  sync: Uint8Array,
  from: number,
  before = Infinity,
): Promise<number | undefined> {
  for (let position = from; position < before; ) {
    const bytes = await input.fill(position, MARKER_LENGTH);
    if (bytes.length < MARKER_LENGTH) break;
    const found = indexOfBytes(bytes, sync, 4);
    if (found >= 0) return position + found - 4 < before ? position + found - 4 : undefined;
    position += bytes.length - MARKER_LENGTH + 1;
  }
  return undefined;
}

/** Gives a cursor its batches. */
export interface BatchSource {
  readonly options: { readonly keysOnly: boolean };
  readonly position: number;
  /** Whether it knows more than an offset could tell a new one, and so must outlive a release of the file. */
  readonly keepsPlace?: boolean;
  next(): Promise<RawBatch | undefined>;
  settle(): Promise<void>;
}

interface Pending {
  frame: Frame;
  /** How many of the frame's records came before this part. */
  done: number;
  expansion: Promise<Expansion>;
}

/** Drives the parser over an input and gives batches in order, decompressing ahead while the caller works. */
export class Scanner {
  private readonly pending: Pending[] = [];
  private readonly pool = new BufferPool();
  private readonly maxDepth: number;
  /** The frames to keep under way. It starts at one, so that a caller who wants a few records does not pay for many. */
  private depth = 1;
  private ended = false;
  /** Raised once everything before it has been given out. */
  private failure: SequenceFileError | undefined;
  private filling: Promise<Uint8Array> | undefined;

  constructor(
    private readonly input: Input,
    private readonly parser: BodyParser,
    readonly options: ExpandOptions,
    private recordsBefore: number | undefined,
  ) {
    this.maxDepth = options.decompressor ? TASKS_IN_FLIGHT : 1;
  }

  /** Where parsing has got to. */
  get position(): number {
    return this.parser.position;
  }

  async next(): Promise<RawBatch | undefined> {
    for (;;) {
      await this.readAhead();
      const head = this.pending.shift();
      if (!head) {
        if (this.failure) throw this.failure;
        return undefined;
      }
      const { frame, done } = head;
      const before = performance.now();
      const { keys, values, error } = await head.expansion;
      if (frame.kind === 'block') this.pool.recycle(frame.buffers.bytes);
      this.adjustDepth(performance.now() - before > NOTICEABLE_WAIT_MS);
      const { recordsBefore, options } = this;
      const count = entryCount(keys);
      if (error) {
        this.pending.length = 0;
        this.fail(error);
      } else if (done + count < frameCount(frame)) {
        this.pending.unshift({ frame, done: done + count, expansion: expand(frame, done + count, options) });
      } else if (recordsBefore !== undefined) {
        this.recordsBefore = recordsBefore + done + count;
      }
      if (count === 0) continue;
      const origin = { frame, skipped: done, file: this.input.name, recordsBefore, limits: options.limits };
      return new RawBatch(keys, values, origin);
    }
  }

  /** Waits for any read that is still under way, so that the input can move elsewhere. */
  async settle(): Promise<void> {
    await this.filling?.catch(() => {});
  }

  /** Frames that wait long outlive the young generation, and then cost full collections. So it keeps just enough. */
  private adjustDepth(hadToWait: boolean): void {
    const { depth } = this;
    const wanted = hadToWait || depth < USUAL_DEPTH ? depth + 1 : Math.max(depth - DEPTH_DECAY, USUAL_DEPTH);
    this.depth = Math.min(wanted, this.maxDepth);
  }

  private async readAhead(): Promise<void> {
    const { input, parser, pending } = this;
    try {
      while (!this.ended && pending.length < this.depth) {
        if (pending.length > 0 && parser.position - pending[0].frame.start > MAX_BYTES_AHEAD) return;
        const bytes = (this.filling ? undefined : input.peek(parser.position, parser.needed)) ?? (await this.fill());
        if (!bytes) return;
        if (bytes.length < parser.needed) {
          if (bytes.length > 0) throw parser.truncated(bytes.length);
          this.ended = true;
          return;
        }
        const frame = parser.parse(bytes);
        if (frame) this.begin(frame);
        this.ended = parser.stopped;
      }
    } catch (error) {
      this.fail(error);
    }
  }

  private begin(parsed: Frame): void {
    const frame =
      parsed.kind === 'block' && parsed.end - parsed.start <= MAX_LENT_BYTES ? this.setAside(parsed) : parsed;
    this.pending.push({ frame, done: 0, expansion: expand(frame, 0, this.options) });
  }

  /** A block as stored never reaches the caller, so it waits in memory that is used again, and frees the input's. */
  private setAside(block: Block): Block {
    const { bytes, bounds } = block.buffers;
    return { ...block, buffers: { bytes: this.pool.copyOf(bytes.subarray(0, block.end - block.start)), bounds } };
  }

  /** Gives nothing if a batch is ready first: a stream may stay silent for as long as it likes. */
  private async fill(): Promise<Uint8Array | undefined> {
    this.filling ??= this.input.fill(this.parser.position, this.parser.needed);
    const ready = this.input.size === undefined ? this.pending[0]?.expansion.then(() => undefined) : undefined;
    const bytes = await (ready ? Promise.race([this.filling, ready]) : this.filling);
    if (bytes) this.filling = undefined;
    return bytes;
  }

  private fail(error: unknown): void {
    this.ended = true;
    this.failure = locate(error, 'IO_ERROR', { file: this.input.name });
  }
}
