import { randomBytes } from 'node:crypto';
import { alreadyExists } from '../storage/errors.js';
import { checkOutput } from '../storage/list.js';
import { locatePath } from '../storage/locate.js';
import { keep, removeOnExit } from '../storage/node/temporary.js';
import type { FileSystem, StorageOptions } from '../storage/types.js';

/**
 * Tasks write into a hidden directory beside the output, which takes the output's name once it is complete. A job
 * that fails leaves nothing, and has not touched what it would have replaced.
 */
export class Committer {
  private readonly temporary: string;

  private constructor(
    private readonly fileSystem: FileSystem,
    private readonly output: string,
    private readonly overwrite: boolean,
  ) {
    this.temporary = output.replace(
      /[^\\/]*$/,
      (name) => `.${name.slice(0, 48)}.${randomBytes(6).toString('hex')}.tmp`,
    );
  }

  /** Refuses an output that exists, unless it may be replaced and holds none of `precious`. */
  static async prepare(
    output: string,
    precious: readonly string[],
    options: StorageOptions & { overwrite?: boolean },
  ): Promise<Committer> {
    const { overwrite = false } = options;
    const { fileSystem, path } = await locatePath(output, options);
    if (await fileSystem.stat(path)) {
      if (!overwrite) throw alreadyExists(path);
      await checkOutput(path, [process.cwd()], options, 'the working directory');
      await checkOutput(path, precious, options);
    }
    return new Committer(fileSystem, (await fileSystem.canonical(path)).replace(/[\\/]+$/, ''), overwrite);
  }

  /** Makes the directory for one step of a chain. */
  async directory(step: number): Promise<string> {
    const path = this.fileSystem.join(this.temporary, `step-${step}`);
    if (step === 0 && !this.temporary.includes('://')) removeOnExit(this.temporary);
    await this.fileSystem.makeDirectory(path);
    return path;
  }

  async commit(directory: string, markSuccess: boolean): Promise<void> {
    const { fileSystem, output } = this;
    if (markSuccess) await (await fileSystem.create(fileSystem.join(directory, '_SUCCESS'), {})).commit();
    if (!(await fileSystem.stat(output))) return fileSystem.rename(directory, output);
    if (!this.overwrite) throw alreadyExists(output);
    // Outside the temporary directory, so that no clean-up can remove it before its successor is in place.
    const replaced = this.temporary.replace(/tmp$/, 'old');
    await fileSystem.rename(output, replaced);
    try {
      await fileSystem.rename(directory, output);
    } catch (error) {
      await fileSystem.rename(replaced, output);
      throw error;
    }
    await fileSystem.remove(replaced);
  }

  async cleanUp(): Promise<void> {
    await this.fileSystem.remove(this.temporary);
    keep(this.temporary);
  }
}
