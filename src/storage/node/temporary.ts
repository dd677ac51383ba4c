import { rmSync } from 'node:fs';

const unfinished = new Map<unknown, () => void>();
let isListening = false;

function undoAll(): void {
  // Latest first, so that a lock outlasts the repair of its file.
  for (const undo of [...unfinished.values()].reverse()) {
    try {
      undo();
    } catch {
      // One failure must not keep the other files from being put right.
    }
  }
}

/** Runs `undo` if the process exits before `cancelOnExit` is called for the same owner. */
export function onExit(owner: unknown, undo: () => void): void {
  if (!isListening) process.on('exit', undoAll);
  isListening = true;
  unfinished.set(owner, undo);
}

export function cancelOnExit(owner: unknown): void {
  unfinished.delete(owner);
}

/** Removes a temporary file or directory if the process exits before `keep` is called. */
export function removeOnExit(path: string): void {
  onExit(path, () => rmSync(path, { recursive: true, force: true, maxRetries: 3 }));
}

export function keep(path: string): void {
  cancelOnExit(path);
}
