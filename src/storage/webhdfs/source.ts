import { SequenceFileError } from '../../errors.js';
import { readsDirectory } from '../errors.js';
import { remoteSource, TransientError } from '../remote/index.js';
import type { RangeSource } from '../types.js';
import type { Client } from './client.js';
import type { HdfsPath } from './paths.js';

/** Reads the file as it is now. What is appended later is not seen, and any other change is an error. */
export async function openSource(client: Client, file: HdfsPath): Promise<RangeSource> {
  const details = { file: file.text };
  const opened = await client.status(file);
  if (!opened) throw new SequenceFileError('NOT_FOUND', 'no such file or directory', details);
  if (opened.type === 'DIRECTORY') throw readsDirectory(file.text);
  const { fileId, length: size, modificationTime } = opened;

  async function checkUnchanged(): Promise<void> {
    const now = await client.status(file);
    const isIntact = now && (now.length > size || (now.length === size && now.modificationTime === modificationTime));
    if (isIntact && now.fileId === fileId) return;
    throw new SequenceFileError('FILE_CHANGED', 'the file was replaced, cut or removed after it was opened', details);
  }

  async function openRange(offset: number, length: number) {
    const { body } = await client.transfer('GET', 'OPEN', file, { offset, length }).catch(async (error) => {
      if (!(error instanceof TransientError)) await checkUnchanged();
      throw error;
    });
    // By now the DataNode has the file open, so it serves the one that passes this check.
    await checkUnchanged().catch((error) => {
      body.destroy();
      throw error;
    });
    return body;
  }

  return remoteSource({ name: file.text, size, policy: client.policy, openRange });
}
