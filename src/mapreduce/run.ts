import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { localPath } from '#local';
import { textDecoder } from '../bytes/text.js';
import { choiceOption, SequenceFileError } from '../errors.js';
import { withScratchDirectory } from '../sort/node/file-store.js';
import { isPath, literalPath } from '../storage/locate.js';
import { StagedDirectory } from '../storage/staged-directory.js';
import { compileModule, importJobs } from './bundle.js';
import { jobsOf } from './check-job.js';
import { Configuration } from './configuration.js';
import type { Counters } from './counters.js';
import type { Chain, Job } from './job.js';
import { LocalRunner } from './local/runner.js';
import { assignPaths, checkSettings, planMaps } from './plan.js';
import type { Runner, RunOptions, Step } from './runner.js';

/** What a finished job reports. */
export interface JobResult {
  /** The last job's counters. */
  counters: Counters;
  /** Each job of a chain. */
  steps: { name: string | undefined; counters: Counters }[];
  /** What a dry run would have run, for a POSIX shell. */
  commands?: string[];
}

/**
 * Runs a job or a chain. The path of a module runs on all cores. A job object runs on the calling thread, so it may
 * use closures and a debugger.
 */
export async function runJob(job: Job | Chain | string | URL, options: RunOptions): Promise<JobResult> {
  if (!isPath(options?.output) || options.output === '')
    throw new SequenceFileError('INVALID_OPTION', 'a job needs an output directory');
  const { signal } = options;
  signal?.throwIfAborted();
  return withScratchDirectory(options.tempDirectory, async (scratch) => {
    const module = isPath(job) ? { path: localPath(job), compiled: join(scratch, 'job.mjs') } : undefined;
    const onHadoop = choiceOption('on', options.on ?? 'local', ['local', 'hadoop']) === 'hadoop';
    if (onHadoop ? !module : options.dryRun || options.shipNode) {
      const reason = onHadoop
        ? "a cluster needs the path of the job's module"
        : 'a dry run and shipping Node need --on hadoop';
      throw new SequenceFileError('INVALID_OPTION', reason);
    }
    const runner: Runner =
      module && onHadoop
        ? new (await import('./hadoop/runner.js')).HadoopRunner(scratch, module.path, options)
        : new LocalRunner(scratch, module, options);
    const stop = () => void runner.stop();
    signal?.addEventListener('abort', stop);
    try {
      if (module) await compileModule(module.path, module.compiled);
      const jobs = module ? await importJobs(module.compiled, module.path) : jobsOf(job);
      return await runChain(runner, jobs, module ? [module.path, scratch] : [scratch], options);
    } catch (error) {
      throw signal?.aborted ? signal.reason : error;
    } finally {
      signal?.removeEventListener('abort', stop);
      await runner.stop();
    }
  });
}

async function runChain(
  runner: Runner,
  jobs: readonly Job[],
  ownFiles: string[],
  options: RunOptions,
): Promise<JobResult> {
  const configs = jobs.map((job, step) => configure(job, options, step === 0, step === jobs.length - 1));
  const reducers = await Promise.all(jobs.map((job, step) => checkSettings(job, configs[step])));
  const sideFiles = jobs.map((job) => findSideFiles([...(job.files ?? []), ...(options.files ?? [])]));
  const plan = (step: number, paths: readonly string[]) =>
    planMaps(jobs[step], assignPaths(jobs[step], paths), configs[step], reducers[step], {
      onSkip: step === 0 ? options.onSkip : undefined,
    });

  const stepOf = (step: number, maps: Step['maps'], output: string): Step => {
    const sortMegabytes = configs[step].getNumber('mapreduce.task.io.sort.mb');
    const sortBytes = sortMegabytes && Math.min(sortMegabytes, 1024) * 2 ** 20;
    return {
      step,
      properties: configs[step].toRecord(),
      reducers: reducers[step],
      sideFiles: sideFiles[step],
      output,
      maps,
      sortBytes,
    };
  };
  if (options.dryRun) {
    const commands = jobs.flatMap(
      (_, step) => runner.commandText?.(jobs, stepOf(step, [], String(options.output))) ?? [],
    );
    return { counters: {}, steps: [], commands };
  }

  const paths = [options.input ?? []].flat().map(pathText);
  let maps = await plan(0, paths);
  const inputs = new Set(maps.flatMap(({ splits }) => splits.map(({ path }) => path)));
  const precious = [...paths, ...inputs, ...sideFiles.flat(), ...ownFiles];
  const staged = await StagedDirectory.prepare(options.output, precious, { ...jobs[0], overwrite: options.overwrite });
  const { fileSystem } = staged;
  // A chain's earlier jobs write inside the staged directory, where every task can reach their files.
  const outputs = jobs.map((_, step) =>
    step === jobs.length - 1 ? staged.path : fileSystem.join(staged.path, `step-${step}`),
  );
  return staged.fill(async () => {
    const steps: JobResult['steps'] = [];
    try {
      for (const [step, config] of configs.entries()) {
        if (step > 0) maps = await plan(step, [outputs[step - 1]]);
        await fileSystem.makeDirectory(outputs[step]);
        const counters = await runner.runStep(jobs, stepOf(step, maps, outputs[step]));
        steps.push({ name: config.get('mapreduce.job.name') ?? jobs[step].name, counters });
        if (step > 0) await fileSystem.remove(outputs[step - 1]);
      }
      await runner.finish();
    } finally {
      await runner.stop();
    }
    options.signal?.throwIfAborted();
    if (configs[configs.length - 1].getBoolean('mapreduce.fileoutputcommitter.marksuccessfuljobs') ?? true) {
      await (await fileSystem.create(fileSystem.join(staged.path, '_SUCCESS'), {})).commit();
    }
    return { counters: steps[steps.length - 1].counters, steps };
  });
}

/** A location as a string, in which HDFS and S3 take every character as it is. */
function pathText(location: string | URL): string {
  return /^(file|https?):/i.test(String(location)) ? String(location) : literalPath(location);
}

// How the caller wants the input read and the output written says nothing of the files between a chain's jobs.
const INPUT_PROPERTIES = /^(mapreduce\.input\.|textinputformat\.|seqfile\.input\.)/;
const OUTPUT_PROPERTIES = /^(mapreduce\.output\.|seqfile\.output\.)/;

/** A job's own properties, overridden by the caller's. */
export function configure(job: Job, options: Partial<RunOptions>, isFirst = true, isLast = true): Configuration {
  if (options.encoding !== undefined) textDecoder(options.encoding);
  const given = new Configuration(options.config, {
    'mapreduce.job.reduces': options.reducers,
    'seqfile.input.encoding': options.encoding,
    'seqfile.output.format': options.outputFormat,
  });
  const applies = ([name]: [string, string]) =>
    (isFirst || !INPUT_PROPERTIES.test(name)) && (isLast || !OUTPUT_PROPERTIES.test(name));
  return new Configuration(job.config, Object.fromEntries(Object.entries(given.toRecord()).filter(applies)));
}

export function findSideFiles(files: readonly (string | URL)[]): string[] {
  const paths = [...new Set(files.map((file) => resolve(localPath(file))))];
  for (const [index, path] of paths.entries()) {
    if (!existsSync(path)) throw new SequenceFileError('NOT_FOUND', 'no such side file', { file: path });
    if (paths.findIndex((other) => basename(other) === basename(path)) < index) {
      throw new SequenceFileError('INVALID_OPTION', `two side files have the name ${basename(path)}`);
    }
  }
  return paths;
}
