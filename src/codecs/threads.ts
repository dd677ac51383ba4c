// The portable half of `#codec-threads`: outside Node, all work stays on the calling thread.

import type { Column } from '../bytes/column.js';
import type { Codec } from './codec.js';
import type { Keep, TaskResult, TaskSettings } from './task.js';

/** The number of tasks that a caller should keep under way. */
export const TASKS_IN_FLIGHT: number = 1;

export function schedule(
  _codec: Codec,
  _settings: TaskSettings,
  input: Column,
  runHere: (input: Column) => TaskResult,
  _keep: Keep | undefined,
): TaskResult | Promise<TaskResult> {
  return runHere(input);
}
