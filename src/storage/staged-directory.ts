import { guardTemporary, workingDirectory } from '#local';
import { SequenceFileError } from '../errors.js';
import { alreadyExists, PartlyReplaced } from './errors.js';
import { checkOutput, draftName } from './list.js';
import { locatePath } from './locate.js';
import type { FileSystem, StorageOptions } from './types.js';

/**
 * A hidden directory beside an output, which takes the output's name once it is complete. Work that fails leaves
 * nothing, and has not touched what it would have replaced. An object store publishes its files instead.
 */
export class StagedDirectory {
  /** Where the files go. */
  readonly path: string;
  private readonly unguard: () => void;
  private isOnlyCopy = false;

  private constructor(
    readonly fileSystem: FileSystem,
    private readonly output: string,
    private readonly overwrite: boolean,
  ) {
    this.path = output.replace(/[^\\/]*$/, draftName);
    this.unguard = guardTemporary(fileSystem, this.path);
  }

  /** Refuses an output that exists, unless it may be replaced and holds none of `precious`. */
  static async prepare(
    output: string | URL,
    precious: readonly (string | URL)[],
    options: StorageOptions & { overwrite?: boolean },
  ): Promise<StagedDirectory> {
    const { overwrite = false } = options;
    const { fileSystem, path } = await locatePath(output, options);
    if (/^[a-z][a-z0-9+.-]+:\/\/[^/]*\/*$/i.test(path)) {
      throw new SequenceFileError('INVALID_OPTION', 'a bucket or a root cannot be the output; name a directory in it', {
        file: path,
      });
    }
    const existing = await fileSystem.stat(path);
    if (existing) {
      if (!overwrite) throw alreadyExists(path);
      if (!existing.isDirectory && existing.size === undefined) {
        throw new SequenceFileError('INVALID_OPTION', 'this is a device or a pipe; name a directory', { file: path });
      }
      await checkOutput(path, workingDirectory(), options, 'the working directory');
      await checkOutput(path, precious, options);
    }
    const staged = new StagedDirectory(
      fileSystem,
      (await fileSystem.canonical(path)).replace(/[\\/]+$/, ''),
      overwrite,
    );
    await fileSystem.makeDirectory(staged.path, existing?.isDirectory ? path : undefined);
    return staged;
  }

  async commit(): Promise<void> {
    const { fileSystem, output, path } = this;
    if (fileSystem.publish) {
      await fileSystem.publish(path, output, this.overwrite).catch((error) => {
        this.isOnlyCopy = error instanceof PartlyReplaced;
        throw error;
      });
      await fileSystem.remove(path);
    } else if (await fileSystem.stat(output)) {
      if (!this.overwrite) throw alreadyExists(output);
      // No clean-up knows this name, so nothing can remove it before its successor is in place.
      const replaced = path.replace(/tmp$/, 'old');
      await fileSystem.rename(output, replaced);
      try {
        await fileSystem.rename(path, output);
      } catch (error) {
        await fileSystem.rename(replaced, output);
        throw error;
      }
      await fileSystem.remove(replaced);
    } else {
      await fileSystem.rename(path, output);
    }
    this.unguard();
  }

  /** After `commit` there is nothing left for it to remove. */
  async discard(): Promise<void> {
    if (!this.isOnlyCopy) await this.fileSystem.remove(this.path);
    this.unguard();
  }

  /** Commits if `fill` succeeds, and discards otherwise. */
  async fill<T>(fill: () => Promise<T>): Promise<T> {
    try {
      const result = await fill();
      await this.commit();
      return result;
    } catch (error) {
      // The failure that led here is the one to report.
      await this.discard().catch(() => {});
      throw error;
    }
  }
}
