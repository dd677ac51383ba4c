import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SequenceFileError } from '../../errors.js';
import { attempt } from '../../storage/node/errors.js';
import { keep, removeOnExit } from '../../storage/node/temporary.js';
import type { Extent, SpillStore } from '../store.js';

/** Runs `work` with a private directory, which is removed however it ends. */
export async function withScratchDirectory<T>(
  parent: string | undefined,
  work: (directory: string) => Promise<T>,
): Promise<T> {
  const base = parent ?? tmpdir();
  const directory = attempt(base, () => {
    fs.mkdirSync(base, { recursive: true });
    return fs.mkdtempSync(join(fs.realpathSync(base), '.seqfile-'));
  });
  removeOnExit(directory);
  try {
    return await work(directory);
  } finally {
    fs.rmSync(directory, { recursive: true, force: true, maxRetries: 3 });
    keep(directory);
  }
}

/** Appends to one file, and reads that or any other store's. */
export class FileStore implements SpillStore {
  private readonly descriptors = new Map<string, number>();
  private length = 0;

  constructor(private readonly file: string) {}

  write(bytes: Uint8Array): Extent {
    const { file, length: offset } = this;
    attempt(file, () => {
      const descriptor = this.open(file);
      for (let at = 0; at < bytes.length; ) at += fs.writeSync(descriptor, bytes, at, bytes.length - at, offset + at);
    });
    this.length += bytes.length;
    return { file, offset, length: bytes.length };
  }

  read({ file, offset, length }: Extent): Uint8Array {
    const bytes = new Uint8Array(length);
    for (let at = 0; at < length; ) {
      const count = attempt(file, () => fs.readSync(this.open(file), bytes, at, length - at, offset + at));
      if (count === 0) throw new SequenceFileError('IO_ERROR', 'the spill file was cut short', { file });
      at += count;
    }
    return bytes;
  }

  close(): void {
    for (const descriptor of this.descriptors.values()) fs.closeSync(descriptor);
    this.descriptors.clear();
  }

  private open(file: string): number {
    const descriptor = this.descriptors.get(file) ?? fs.openSync(file, file === this.file ? 'w+' : 'r');
    this.descriptors.set(file, descriptor);
    return descriptor;
  }
}

/** Runs `work` with a store whose file is removed however it ends. */
export function withSpillStore<T>(parent: string | undefined, work: (store: SpillStore) => Promise<T>): Promise<T> {
  return withScratchDirectory(parent, (directory) => {
    const store = new FileStore(join(directory, 'spill'));
    return work(store).finally(() => store.close());
  });
}
