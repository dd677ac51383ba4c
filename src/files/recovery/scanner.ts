import { compareBytes, matchesAt } from '../../bytes/arrays.js';
import { locate, SequenceFileError } from '../../errors.js';
import type { RawBatch } from '../../format/batch.js';
import { type Header, MARKER_LENGTH } from '../../format/header.js';
import type { ByteRange, Damage } from '../reader-options.js';
import type { BatchSource, Scanner } from '../scanner.js';
import { declaredEnd, ESCAPE, headerAt, indexOfMarker, startsAsFrame } from './evidence.js';
import type { RecoveryInput } from './input.js';
import { findJoin, findNewMarker, findSurvivors, type Gap, readGap } from './resume.js';
import { isDamage, type Segment } from './segment.js';

const HEADER_LOOK = 4096;

/** What a recovering scanner needs from its reader. */
export interface RecoveryContext {
  input: RecoveryInput;
  first: Segment;
  /** Why the first header had to be assumed, if it was. */
  headerError: SequenceFileError | undefined;
  stopAt: number;
  /** The segment under a later header, and the error to report if its classes are not the first's. */
  enter(header: Header): { segment: Segment; mismatch?: SequenceFileError };
  scan(header: Header, offset: number, stopAt: number, allowEmpty: boolean): Promise<Scanner>;
  report(damage: Damage): void;
}

/** Gives the intact records of a damaged file. It runs the ordinary scanner, and starts it anew after each fault. */
export class RecoveringScanner implements BatchSource {
  readonly options = { keysOnly: false };
  readonly keepsPlace = true;
  private readonly batches = this.run();
  private segment: Segment;
  private scanner: Scanner | undefined;
  /** The latest good record or block. It waits for the frame after it, whose damage may have begun in its tail. */
  private held: RawBatch | undefined;
  /** Frames after `held` that are bad in themselves. The next good one proves that their lengths were right. */
  private doubtful: Damage[] = [];
  /** The last range, which the next may still extend. */
  private unreported: Damage | undefined;
  /** Set while passing over a joined file of other classes. */
  private mismatch: SequenceFileError | undefined;
  private failure: unknown;

  constructor(
    private readonly context: RecoveryContext,
    public position: number,
  ) {
    this.segment = context.first;
  }

  async next(): Promise<RawBatch | undefined> {
    if (this.failure) throw this.failure;
    try {
      return (await this.batches.next()).value ?? undefined;
    } catch (error) {
      this.failure = error;
      throw error;
    }
  }

  async settle(): Promise<void> {
    await this.scanner?.settle();
  }

  private async *run(): AsyncGenerator<RawBatch, void> {
    const { headerError, first, input } = this.context;
    if (headerError && this.position === first.header.length) {
      if (this.position === 0) yield* this.resume(0, headerError);
      else this.skip({ start: 0, end: this.position, error: headerError });
    }
    for (let error = yield* this.scan(); error; error = yield* this.scan()) {
      const at = error.offset ?? this.position;
      if (error.code === 'LIMIT_EXCEEDED') yield* this.resume(at, yield* this.excuseLimit(at, error));
      else if (!(await this.stepOver(at, error))) yield* this.resume(at, error);
    }
    yield* this.release();
    // A bad checksum can also lie in the header, or in bytes that are missing.
    for (const fault of this.context.stopAt === Infinity ? input.faults : [])
      if (fault.end > this.position) this.skip({ ...fault, error: this.checksumError(fault) });
    this.flush();
  }

  /** Reads on from `position`, and returns the fault that stops it. */
  private async *scan(): AsyncGenerator<RawBatch, SequenceFileError | undefined> {
    const { context } = this;
    const { header, allowsEmpty } = this.segment;
    const { sync } = context.first.header;
    // Other splits find only the first header's marker.
    const stopAt = sync && header.sync && compareBytes(sync, header.sync) === 0 ? context.stopAt : Infinity;
    const scanner = await context.scan(header, this.position, stopAt, allowsEmpty);
    this.scanner = scanner;
    for (;;) {
      let batch: RawBatch | undefined;
      try {
        batch = await scanner.next();
      } catch (error) {
        await scanner.settle();
        if (isDamage(error) || (error instanceof SequenceFileError && error.code === 'LIMIT_EXCEEDED')) return error;
        throw error;
      }
      if (!batch) break;
      const error = yield* this.sift(batch);
      if (error) {
        await scanner.settle();
        return error;
      }
      this.position = batch.endOf(batch.count - 1);
      context.input.forget(this.held?.offsetOf(0) ?? this.doubtful[0]?.start ?? this.position);
    }
    this.position = scanner.position;
    return undefined;
  }

  /** Gives the good records of a batch. Returns an error if its framing cannot be right. */
  private *sift(batch: RawBatch): Generator<RawBatch, SequenceFileError | undefined> {
    const { segment } = this;
    const isBlock = batch.origin.frame.kind === 'block';
    const overrun = segment.isTyped || isBlock ? undefined : firstOverrun(batch, 0, batch.count, segment);
    const count = overrun ?? batch.count;
    let undecodable = segment.firstUndecodable(batch, 0);
    for (let from = 0; from < count; ) {
      if (undecodable && undecodable.index < from) undecodable = segment.firstUndecodable(batch, from);
      const unsummed = this.firstUnsummed(batch, from);
      const bad = unsummed && unsummed.index <= (undecodable?.index ?? count) ? unsummed : undecodable;
      const index = Math.min(bad?.index ?? count, count);
      // A block without a checksum has nothing else to show that its other records were spared.
      if (bad?.error.isDamage && isBlock && (bad === unsummed || !segment.hasChecksums)) return bad.error;
      if (index > from) {
        yield* this.release();
        const last = isBlock ? from : index - 1;
        if (last > from) yield* this.give(batch.slice(from, last));
        this.held = batch.slice(last, index);
      }
      if (!bad || index === count) break;
      if (!bad.error.isDamage) {
        yield* this.release();
        throw bad.error;
      }
      if (!isBlock && firstOverrun(batch, index, index + 1, segment) !== undefined) return bad.error;
      this.doubtful.push({ start: batch.offsetOf(index), end: batch.endOf(index), error: bad.error });
      if (isBlock) yield* this.release();
      from = index + 1;
    }
    if (overrun === undefined) return undefined;
    const details = { file: this.context.input.name, offset: batch.offsetOf(overrun) };
    return new SequenceFileError('BAD_LENGTH', 'a record runs across a sync marker', details);
  }

  /** The first record at or after `from` with bytes that fail their checksum. */
  private firstUnsummed(batch: RawBatch, from: number): { index: number; error: SequenceFileError } | undefined {
    const fault = this.context.input.faultIn(batch.offsetOf(from), batch.endOf(batch.count - 1));
    if (!fault) return undefined;
    let index = from;
    while (batch.endOf(index) <= fault.start) index++;
    return { index, error: this.checksumError({ start: batch.offsetOf(index), end: fault.end }) };
  }

  private checksumError({ start }: ByteRange): SequenceFileError {
    const details = { file: this.context.input.name, offset: start };
    return new SequenceFileError('BAD_CHECKSUM', 'the bytes do not match the checksums in the .crc side file', details);
  }

  /** Passes over one record whose value does not decompress, if its length can be right. */
  private async stepOver(at: number, error: SequenceFileError): Promise<boolean> {
    if (error.code !== 'BAD_COMPRESSED_DATA' || this.segment.header.compression !== 'record') return false;
    const gap = await readGap(this.context.input, at, 1, this.segment);
    const length = declaredEnd(gap.bytes, 0, this.segment);
    if (length === undefined || length > gap.end) return false;
    this.position = at + length;
    this.doubtful.push({ start: at, end: this.position, error });
    return true;
  }

  /** A length over a limit is damage only if it cannot be true. Otherwise the limit's error stands. */
  private async *excuseLimit(at: number, error: SequenceFileError): AsyncGenerator<RawBatch, SequenceFileError> {
    const gap = await readGap(this.context.input, at, 1, this.segment);
    const length = declaredEnd(gap.bytes, 0, this.segment);
    const isFalse = length === undefined || (gap.endsAt !== 'limit' && length > gap.end);
    if (isFalse || headerAt(gap.bytes, 0, this.segment.limits)) {
      const reason = 'a length reaches past the next sync marker or the end of the file';
      return new SequenceFileError('BAD_LENGTH', reason, { file: error.file, offset: at });
    }
    yield* this.release();
    this.flush();
    throw error;
  }

  /** Framing is lost at `at`: settles what was waiting, and moves `position` to where records can be trusted again. */
  private async *resume(at: number, cause: SequenceFileError): AsyncGenerator<RawBatch, void> {
    const { input } = this.context;
    const { segment, held } = this;
    const joined = headerAt(await input.fill(at, HEADER_LOOK), 0, segment.limits);
    if (joined) {
      yield* this.release();
      return this.enter(at, joined);
    }
    const { start: failure, error } = this.doubtful[0] ?? { start: at, error: cause };
    let base = held?.offsetOf(0) ?? failure;
    let gap = await readGap(input, base, 1, segment);
    // The marker that the bad frame begins with, or that stands before it, is no way out.
    while (gap.endsAt === 'marker' && base + gap.end <= failure && base + gap.end >= (held?.endOf(0) ?? base))
      gap = await readGap(input, base, gap.end + 1, segment);
    if (gap.endsAt === 'limit' && base + gap.end <= failure) gap = await readGap(input, base, failure - base, segment);
    let join = findJoin(gap, failure - base, segment);
    const adopted = join ? undefined : findNewMarker(gap, at - base, segment);
    const isHeldIntact = held && this.isTailIntact(gap, held.endOf(0) - base, join?.at ?? gap.end);
    if (adopted || isHeldIntact) yield* this.release(Boolean(adopted));
    const start = held && !adopted && !isHeldIntact ? base : failure;
    this.held = undefined;
    this.doubtful = [];
    if (adopted?.header) {
      this.skip({ start: at, end: at + MARKER_LENGTH, error: cause });
      this.segment = this.context.enter(adopted.header).segment;
      this.position = at;
      return;
    }
    while (!join && gap.endsAt === 'limit') {
      base += gap.end;
      input.forget(base);
      gap = await readGap(input, base, 0, segment);
      join = findJoin(gap, -1, segment);
    }
    // A marker that is not whole may be the end of a joined file's header, or have lost its escape.
    const isWhole = gap.endsAt !== 'marker' || matchesAt(gap.bytes, gap.end, ESCAPE);
    const end = base + findSurvivors(gap.bytes, failure - base, join?.at ?? gap.end, segment);
    if (join?.header && end === base + join.at) {
      this.skip({ start, end, error });
      return this.enter(end, join.header);
    }
    this.position = end;
    if (!isWhole && !join && end === base + gap.end) {
      if (segment.header.compression === 'block') {
        this.skip({ start, end, error });
        return yield* this.resume(end, error);
      }
      this.position += MARKER_LENGTH;
    }
    this.skip({ start, end: this.position, error });
  }

  /** Whether the held frame, which ends at `end`, was spared by the damage after it. */
  private isTailIntact({ bytes }: Gap, end: number, landmark: number): boolean {
    if (landmark < end) return false;
    return (
      this.segment.hasChecksums ||
      startsAsFrame(bytes.subarray(0, Math.max(landmark, end + 8)), end) ||
      landmark - end < 2
    );
  }

  /** Continues under the header of a file that was joined on at `start`. */
  private enter(start: number, header: Header): void {
    const { segment, mismatch } = this.context.enter(header);
    const details = { file: this.context.input.name, offset: start };
    this.segment = segment;
    this.mismatch = mismatch && locate(mismatch, mismatch.code, details);
    this.position = start + header.length;
    const error = new SequenceFileError('BAD_HEADER', 'another file was joined on here, with its own header', details);
    this.flush();
    this.skip({ start, end: this.position, error });
  }

  /** Gives the held frame, and reports the bad ones after it as they are. */
  private *release(withDoubtful = true): Generator<RawBatch, void> {
    const { held, doubtful } = this;
    this.held = undefined;
    this.doubtful = [];
    if (held) yield* this.give(held);
    if (withDoubtful) for (const damage of doubtful) this.skip(damage);
  }

  private *give(batch: RawBatch): Generator<RawBatch, void> {
    const { mismatch, unreported } = this;
    if (mismatch) {
      const start = unreported?.end ?? batch.offsetOf(0);
      return this.skip({ start, end: batch.endOf(batch.count - 1), error: mismatch });
    }
    this.flush();
    yield batch;
  }

  private skip({ start, end, error }: Damage): void {
    const last = this.unreported;
    const cause = this.mismatch ?? error;
    if (last && start <= last.end && (last.error === this.mismatch || !this.mismatch)) {
      last.end = Math.max(last.end, end);
      return;
    }
    this.flush();
    this.unreported = { start, end, error: cause };
  }

  private flush(): void {
    const damage = this.unreported;
    this.unreported = undefined;
    if (damage) this.context.report(damage);
  }
}

/** The first of these records that has the file's marker among its stored bytes. */
function firstOverrun(batch: RawBatch, from: number, to: number, { header }: Segment): number | undefined {
  const { frame } = batch.origin;
  if (frame.kind === 'block') return undefined;
  const bytes = frame.keys.bytes.subarray(0, batch.endOf(to - 1) - frame.base);
  let index = from;
  let at = indexOfMarker(bytes, header.sync, batch.offsetOf(from) - frame.base);
  for (; at >= 0; at = indexOfMarker(bytes, header.sync, at + 1)) {
    while (batch.endOf(index) <= frame.base + at) index++;
    if (batch.offsetOf(index) <= frame.base + at) return index;
  }
  return undefined;
}
