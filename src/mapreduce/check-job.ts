import { integerOption, SequenceFileError } from '../errors.js';
import { keyOrder } from '../sort/order.js';
import { checkWritable } from '../writables/writable.js';
import type { Job } from './job.js';

const SHUFFLE_FUNCTIONS = ['combine', 'reduce', 'afterReduce', 'partition', 'sort', 'group'] as const;
const FUNCTIONS = ['map', 'setup', 'cleanup', 'afterMap', ...SHUFFLE_FUNCTIONS];
const FIELDS = [
  'name',
  'input',
  'inputs',
  'shuffle',
  'output',
  'reducers',
  'config',
  'files',
  'fileSystems',
  ...FUNCTIONS,
];

/** Checks at run time what the compiler checks for those who use it, and gives the job with its inputs in a list. */
export function checkJob(definition: unknown): Job {
  const { input, map, ...fields } = checkFields('a job', definition, FIELDS);
  if ((input === undefined) === (fields.inputs === undefined) || (map && !input)) {
    throw invalidJob('a job needs either `input` with `map`, or `inputs`');
  }
  const job = { ...fields, inputs: fields.inputs ?? [{ format: input, map }] } as Job;
  if (!Array.isArray(job.inputs) || job.inputs.length === 0)
    throw invalidJob('`inputs` must list { format, map } objects');
  for (const entry of job.inputs) {
    checkFields('an input', entry, ['format', 'map']);
    if (typeof entry.format?.batches !== 'function') throw invalidJob('an input must be a format, such as textInput()');
  }
  if (typeof job.output?.open !== 'function') throw invalidJob('`output` must be a format, such as textOutput()');
  if (job.reducers !== undefined) integerOption('reducers', job.reducers, 0);
  if (job.shuffle) {
    checkFields('`shuffle`', job.shuffle, ['key', 'value']);
    checkWritable('shuffle.key', job.shuffle.key);
    checkWritable('shuffle.value', job.shuffle.value);
    if (job.reducers !== 0) keyOrder(job.shuffle.key, job.sort);
  } else {
    const needy = job.reducers ? 'reducers' : SHUFFLE_FUNCTIONS.find((name) => job[name]);
    if (needy) throw invalidJob(`a job with \`${needy}\` needs \`shuffle: { key, value }\``);
    if (!job.output.types)
      throw invalidJob('a job without `shuffle` needs the types of its output, as in textOutput({ key, value })');
  }
  return job;
}

/** The jobs of a module's default export. */
export function exportedJobs(module: unknown): Job[] {
  const exported = (module as { default?: { default?: unknown } }).default;
  if (exported === undefined) throw invalidJob('the module needs `export default defineJob({ … })`');
  // CommonJS that was compiled from a module keeps its default export one level down.
  return jobsOf(exported?.default ?? exported);
}

/** The jobs of a job or a chain. */
export function jobsOf(runnable: unknown): Job[] {
  const isChain =
    typeof runnable === 'object' && runnable !== null && 'jobs' in runnable && Array.isArray(runnable.jobs);
  const jobs = (isChain ? (runnable.jobs as unknown[]) : [runnable]).map(checkJob);
  if (jobs.slice(1).some((job) => job.inputs.length > 1))
    throw invalidJob('only the first job of a chain may have several inputs');
  return jobs;
}

function checkFields(what: string, given: unknown, allowed: readonly string[]): Record<string, unknown> {
  if (typeof given !== 'object' || given === null) throw invalidJob(`${what} must be an object`);
  for (const [name, value] of Object.entries(given)) {
    if (!allowed.includes(name))
      throw invalidJob(`${what} has no field \`${name}\`; its fields are ${allowed.join(', ')}`);
    if (!FUNCTIONS.includes(name) || value === undefined) continue;
    if (typeof value !== 'function') throw invalidJob(`\`${name}\` must be a function`);
    // What it yields would be lost without a word.
    if (/GeneratorFunction$/.test(value.constructor.name))
      throw invalidJob(`\`${name}\` must call \`emit\`, and not be a generator`);
  }
  return given as Record<string, unknown>;
}

export function invalidJob(reason: string): SequenceFileError {
  return new SequenceFileError('INVALID_JOB', reason);
}
