import type { ListOptions } from '../storage/list.js';
import type { Properties } from './configuration.js';
import type { Counters } from './counters.js';
import type { Job } from './job.js';
import type { JobSettings } from './tasks/run-task.js';
import type { MapTask } from './tasks/task.js';

/** How far a job has got. */
export interface JobProgress {
  /** The job's place in its chain, from 0. */
  step: number;
  phase: 'map' | 'reduce';
  /** Bytes of the phase's input. */
  done: number;
  total: number;
}

/** Options of `runJob`. */
export interface RunOptions extends Pick<ListOptions, 'onSkip'> {
  /** Files, directories, globs or comma lists. A job with several inputs takes one for each, in order. */
  input: string | URL | readonly (string | URL)[];
  /** The directory to make. */
  output: string | URL;
  /** Replaces an existing output, once the job has succeeded. */
  overwrite?: boolean;
  /** Properties by Hadoop's names, old or new. They override the job's own settings. */
  config?: Properties;
  reducers?: number;
  /** The encoding of text in the input. Default UTF-8. */
  encoding?: string;
  /** Overrides the job's output format. */
  outputFormat?: 'text' | 'sequence-file';
  /** Side files, besides the job's own. */
  files?: readonly (string | URL)[];
  /** Threads for a job that is given as a module. Default: one a core. With 0 it runs in this thread. */
  workers?: number;
  /** Bytes for the whole process, apart from what the job's own code keeps. Default 1 GB. */
  memory?: number;
  /** Where spill files go. Default: the system's temporary directory. */
  tempDirectory?: string;
  /** Where the tasks run. `hadoop` needs the job as a module, and URLs for paths. Default `local`. */
  on?: 'local' | 'hadoop';
  /** Sends this Node, or the one at a path, to the cluster's machines. */
  shipNode?: boolean | string;
  /** With `on: 'hadoop'`, gives the commands that would be run, and runs nothing. */
  dryRun?: boolean;
  /** Told a cluster job's id, its URL and each failed attempt. */
  onNotice?(message: string): void;
  /** Stops the job, which then leaves nothing behind. */
  signal?: AbortSignal;
  onProgress?(progress: JobProgress): void;
}

/** One job of a chain, planned. */
export interface Step extends Omit<JobSettings, 'sortBytes'> {
  maps: MapTask[];
  /** What the configuration asks for, if it does. */
  sortBytes: number | undefined;
}

/** A place where tasks run. */
export interface Runner {
  /** Fills the step's output directory with part files. */
  runStep(jobs: readonly Job[], step: Step): Promise<Counters>;
  /** The command that would run a step, where there is one. */
  commandText?(jobs: readonly Job[], step: Step): string;
  /** Ends it after the last step. A failure that comes to light only now still fails the job. */
  finish(): Promise<void>;
  /** Ends whatever is under way. It may be called more than once. */
  stop(): Promise<void>;
}
