import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { SequenceFileError } from '../../errors.js';
import { hadoopProgram } from './command.js';

const COMMAND_TIMEOUT_MS = 60_000;

async function jobCommand(action: string, jobId: string): Promise<string> {
  const options = { timeout: COMMAND_TIMEOUT_MS, maxBuffer: 2 ** 26 };
  return (await promisify(execFile)(hadoopProgram('mapred'), ['job', action, jobId], options)).stdout;
}

/** One run of Hadoop's client, which submits a job and follows it. */
export class Submission {
  /** All that the client has printed. */
  readonly lines: string[] = [];
  /** Resolves to whether the job succeeded. */
  readonly ended: Promise<boolean>;
  jobId: string | undefined;
  private readonly child: ChildProcess;
  private readonly running: Promise<unknown>;
  private isSubmitting = false;
  private isOver = false;
  private killing: Promise<void> | undefined;

  constructor([program, ...parameters]: readonly string[], onLine: (line: string) => void) {
    // Detached, so that Ctrl-C does not end the client before we know which job to kill.
    this.child = spawn(program, parameters, {
      stdio: ['ignore', 'pipe', 'pipe'],
      detached: true,
      env: { ...process.env, HADOOP_ROOT_LOGGER: 'INFO,console' },
    });
    this.ended = new Promise((resolve, reject) => {
      this.child.on('close', (status) => {
        this.isOver = true;
        resolve(status === 0);
      });
      this.child.on('error', (cause) => {
        const advice = 'set HADOOP_HOME to your Hadoop installation, or put its bin folder on the PATH';
        reject(new SequenceFileError('NOT_FOUND', `cannot run ${program}; ${advice}`, { cause }));
      });
    });
    this.running = new Promise((resolve) => {
      this.ended.then(resolve, resolve);
      for (const input of [this.child.stdout, this.child.stderr] as NodeJS.ReadableStream[]) {
        createInterface({ input }).on('line', (line) => {
          this.lines.push(line);
          this.isSubmitting ||= line.includes('number of splits');
          this.jobId ??= /Running job: (job_\w+)/.exec(line)?.[1];
          if (this.jobId) resolve(undefined);
          onLine(line);
        });
      }
    });
  }

  /** Kills the job, unless the client has seen it end. */
  kill(): Promise<void> {
    this.killing ??= this.killOnce();
    return this.killing;
  }

  /** The history server's account, which alone has the words of a task's last attempt. Empty if there is none. */
  async history(): Promise<string> {
    return this.jobId ? jobCommand('-history', this.jobId).catch(() => '') : '';
  }

  private async killOnce(): Promise<void> {
    if (this.isSubmitting) await this.running;
    try {
      if (this.jobId && !this.lines.some((line) => /Job job_\w+ (completed|failed)/.test(line))) {
        await jobCommand('-kill', this.jobId);
      }
    } catch (cause) {
      const reason = `the job may still be running; end it with \`mapred job -kill ${this.jobId}\``;
      throw new SequenceFileError('JOB_FAILED', reason, { cause });
    } finally {
      if (!this.isOver) this.child.kill();
      await this.ended.catch(() => {});
    }
  }
}
