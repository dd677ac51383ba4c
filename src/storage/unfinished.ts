const unfinished = new Set<() => unknown>();

/** Has `discardUnfinished` run `undo`, until the function that this returns is called. */
export function guardUnfinished(undo: () => unknown): () => void {
  unfinished.add(undo);
  return () => void unfinished.delete(undo);
}

/**
 * Aborts the remote files that are still being written. Await it in a signal handler before exiting: local files are
 * removed on exit, but a server can be told only while the process runs.
 */
export async function discardUnfinished(): Promise<void> {
  while (unfinished.size > 0) {
    // Latest first, so that a file has stopped growing before its directory goes.
    const undo = [...unfinished][unfinished.size - 1];
    unfinished.delete(undo);
    try {
      await undo();
    } catch {
      // One failure must not keep the other files from being put right.
    }
  }
}
