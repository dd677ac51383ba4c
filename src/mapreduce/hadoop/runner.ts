import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { lossyText } from '../../bytes/text.js';
import { SequenceFileError } from '../../errors.js';
import { redactWithin } from '../../redact.js';
import { locatePath } from '../../storage/locate.js';
import { openInput } from '../../storage/open.js';
import { CounterSet, type Counters } from '../counters.js';
import type { Job } from '../job.js';
import type { Runner, RunOptions, Step } from '../runner.js';
import { unpackError } from '../tasks/failure.js';
import { type MapTask, taskBytes } from '../tasks/task.js';
import { checkShared, secretProperties, shellText, streamingCommand } from './command.js';
import { CONTROL, EXIT, reportedCounters, type ShippedSettings } from './protocol.js';
import { configurationXml, secretsFile } from './secrets.js';
import { prepareShipment } from './shipment.js';
import { Submission } from './submission.js';

// Starting a container takes seconds, so one runs as many map tasks as make up a usual HDFS block.
const CONTAINER_BYTES = 128 * 2 ** 20;
const SORT_BYTES = 32 * 2 ** 20;
const MAX_REPORT_BYTES = 2 ** 20;

const SHIP_ADVICE = 'pass --ship-node, or name its path on the nodes in SEQFILE_NODE';
const EXPLANATIONS: [RegExp, string][] = [
  [
    new RegExp(`failed with code ${EXIT.noNode}\\b`),
    `a node of the cluster has no Node; install it there, ${SHIP_ADVICE}`,
  ],
  [
    new RegExp(`failed with code ${EXIT.oldNode}\\b`),
    `the Node on a node of the cluster does not start, or is older than 20.19; ${SHIP_ADVICE}`,
  ],
  [
    new RegExp(`failed with code ${EXIT.unreported}\\b`),
    "a task could not reach the output's storage; the nodes need access to WebHDFS",
  ],
  [
    /beyond.*memory limit/i,
    'YARN ended a task for its memory; raise mapreduce.map.memory.mb and mapreduce.reduce.memory.mb',
  ],
];

/** Runs tasks on a Hadoop cluster, through Streaming. */
export class HadoopRunner implements Runner {
  private submission: Submission | undefined;

  constructor(
    private readonly scratch: string,
    private readonly module: string,
    private readonly options: RunOptions,
  ) {
    checkShared([options.input, options.output].flat().map(String));
  }

  /** The command that submits a step, without the passwords and tokens in its URLs. */
  commandText(jobs: readonly Job[], step: Step): string {
    return shellText(this.describe(jobs, step).command.map(redactWithin));
  }

  async runStep(jobs: readonly Job[], step: Step): Promise<Counters> {
    const { options } = this;
    const { settings, shipment, command, inputs } = this.describe(jobs, step);
    checkShared(inputs);
    const node = options.shipNode === true ? process.execPath : options.shipNode || undefined;
    const usesS3 = [...inputs, step.output].some((path) => /^s3a?:/i.test(path));
    await prepareShipment(shipment, this.module, settings, { node, usesS3 });
    writeFileSync(secretsFile(shipment), configurationXml(secretProperties(settings)), { mode: 0o600 });
    const { fileSystem, path } = await locatePath(step.output, jobs[step.step]);
    const control = fileSystem.join(path, CONTROL);
    const sink = await fileSystem.create(fileSystem.join(control, 'tasks'), {});
    await sink.write(
      Buffer.from(
        containers(step.maps)
          .map((tasks) => `${JSON.stringify(tasks)}\n`)
          .join(''),
      ),
    );
    await sink.commit();

    options.signal?.throwIfAborted();
    const total = step.maps.reduce((sum, task) => sum + taskBytes(task), 0);
    const submission = new Submission(command, (line) => this.follow(line, step, total));
    this.submission = submission;
    if (!(await submission.ended)) {
      // The client may have died while its job lives on.
      await submission.kill();
      options.signal?.throwIfAborted();
      throw await explain(submission, (attempt) => fileSystem.join(control, `${attempt}.json`));
    }
    this.submission = undefined;
    await fileSystem.remove(control);
    const counters = new CounterSet();
    for (const [group, name, amount] of reportedCounters(submission.lines)) counters.get(group, name).increment(amount);
    return counters.toRecord();
  }

  async finish(): Promise<void> {}

  async stop(): Promise<void> {
    await this.submission?.kill().catch((error: Error) => this.options.onNotice?.(error.message));
  }

  private describe(jobs: readonly Job[], { maps, sortBytes = SORT_BYTES, ...step }: Step) {
    const settings: ShippedSettings = { ...step, sortBytes, reporter: `report-${randomBytes(4).toString('hex')}:` };
    const shipment = join(this.scratch, `step-${step.step}`);
    const inputs = [...new Set(maps.flatMap(({ splits }) => splits.map(({ path }) => path)))];
    const command = streamingCommand(settings, shipment, jobs[step.step].name ?? basename(this.module), inputs);
    return { settings, shipment, command, inputs };
  }

  private follow(line: string, { step, reducers }: Step, total: number): void {
    const { onProgress, onNotice } = this.options;
    const [, map, reduce] = / map (\d+)% reduce (\d+)%/.exec(line) ?? [];
    const phase = map === '100' && reducers > 0 ? 'reduce' : 'map';
    if (map)
      onProgress?.({ step, phase, done: Math.round((total * Number(phase === 'map' ? map : reduce)) / 100), total });
    const notice = /(Running job: job_\w+|The url to track the job: \S+|Task Id : \S+, Status : FAILED)/.exec(
      line,
    )?.[1];
    if (notice) onNotice?.(notice);
  }
}

/** Neighbouring map tasks, for one container each. There is always one. */
function containers(maps: readonly MapTask[]): MapTask[][] {
  const total = maps.reduce((sum, task) => sum + taskBytes(task), 0);
  const share = total / Math.ceil(total / CONTAINER_BYTES);
  const groups: MapTask[][] = [[]];
  let bytes = 0;
  for (const task of maps) {
    if (bytes > 0 && bytes + taskBytes(task) / 2 > share) {
      groups.push([]);
      bytes = 0;
    }
    groups[groups.length - 1].push(task);
    bytes += taskBytes(task);
  }
  return groups;
}

/** The error that the failing task reported, or else what Hadoop's words amount to. */
async function explain(submission: Submission, reportOf: (attempt: string) => string): Promise<SequenceFileError> {
  const { lines, jobId } = submission;
  const log = lines.join('\n');
  // The last attempt of the task that ended the job is named only by its task.
  const fatal = /Task failed task_(\w+)/.exec(log)?.[1];
  const retried = Array.from(log.matchAll(/Task Id : (attempt_\w+), Status : FAILED/g), ([, attempt]) => attempt);
  const attempts = fatal
    ? [...retried.filter((attempt) => attempt.includes(fatal)).reverse(), `attempt_${fatal}_0`]
    : [];
  for (const attempt of attempts) {
    try {
      const input = await openInput(reportOf(attempt), {});
      const report = await input.fill(0, MAX_REPORT_BYTES).finally(() => input.release());
      return unpackError(JSON.parse(lossyText(report)));
    } catch {
      // An attempt that was killed, or never started, left none.
    }
  }
  const knownIn = (text: string) => EXPLANATIONS.find(([pattern]) => pattern.test(text))?.[1];
  const known = knownIn(log) ?? (fatal && knownIn(await submission.history()));
  const words = lines.filter((line) => /Exception|ERROR|Error|failed with state/.test(line)).slice(0, 3);
  const reason = known || `Hadoop failed: ${(words.length > 0 ? words : lines.slice(-3)).join(' / ')}`;
  const logs = jobId ? `; see \`yarn logs -applicationId ${jobId.replace('job', 'application')}\`` : '';
  return new SequenceFileError('JOB_FAILED', `${reason}${logs}`, { cause: new Error(redactWithin(log)) });
}
