import fs from 'node:fs';
import { hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { SequenceFileError } from '../../errors.js';
import { attempt, errnoOf } from './errors.js';
import { cancelOnExit, onExit } from './temporary.js';

const ATTEMPTS = 6;

/**
 * Becomes the only writer of a file, and returns the way to stop being so. Each contender leaves a claim in a hidden
 * directory, and wins if it then sees no other. No two claims share a name, so clearing a dead one harms nobody.
 */
export async function lockFile(path: string, name: string): Promise<() => void> {
  const directory = join(dirname(path), `.${basename(path).slice(0, 80)}.lock`);
  const claim = [process.pid, startOf(process.pid), Math.random().toString(36).slice(2), host()].join('_');
  const unlock = () => {
    cancelOnExit(unlock);
    fs.rmSync(join(directory, claim), { force: true });
    try {
      fs.rmdirSync(directory);
    } catch {
      // It holds another claim, whose owner will remove it.
    }
  };
  for (let turn = 1; ; turn++) {
    onExit(unlock, unlock);
    if (attempt(name, () => isSoleClaim(directory, claim))) return unlock;
    unlock();
    if (turn === ATTEMPTS) break;
    // Contenders that arrive together both step back.
    await setTimeout(Math.random() * 20 * turn);
  }
  const reason = `another writer has the file open; wait for it, or remove ${directory} if there is none`;
  throw new SequenceFileError('FILE_BUSY', reason, { file: name });
}

function isSoleClaim(directory: string, claim: string): boolean {
  try {
    fs.mkdirSync(directory, { recursive: true });
    fs.writeFileSync(join(directory, claim), '');
  } catch (error) {
    // The last owner has just removed the directory.
    if (errnoOf(error) === 'ENOENT') return false;
    throw error;
  }
  for (const other of fs.readdirSync(directory)) {
    if (other === claim) continue;
    if (mayBeAlive(other)) return false;
    fs.rmSync(join(directory, other), { force: true });
  }
  return true;
}

function mayBeAlive(claim: string): boolean {
  const [pid, start, , ...owner] = claim.split('_');
  if (owner.join('_') !== host()) return true;
  try {
    process.kill(Number(pid), 0);
  } catch (error) {
    if (errnoOf(error) === 'ESRCH') return false;
  }
  const now = startOf(Number(pid));
  return now === '' || start === '' || now === start;
}

function host(): string {
  return encodeURIComponent(hostname());
}

/** When a process began, where the system says. It tells the process from a later one with the same id. */
function startOf(pid: number): string {
  try {
    const status = fs.readFileSync(`/proc/${pid}/stat`, 'latin1');
    return status.slice(status.lastIndexOf(')') + 2).split(' ')[19] ?? '';
  } catch {
    return '';
  }
}
