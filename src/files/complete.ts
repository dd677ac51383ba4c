import type { SequenceFileWriter } from './writer.js';

/** Closes a writer if `fill` succeeds, and discards its file otherwise. */
export async function complete<W extends Pick<SequenceFileWriter, 'close' | 'abort'>>(
  writer: W,
  fill: (writer: W) => Promise<unknown>,
): Promise<void> {
  try {
    await fill(writer);
  } catch (error) {
    await writer.abort(error);
    throw error;
  }
  await writer.close();
}
