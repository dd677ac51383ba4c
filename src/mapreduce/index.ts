export { importModule } from './bundle.js';
export { Configuration, type Properties, readConfiguration } from './configuration.js';
export type { Counter, Counters } from './counters.js';
export type { FormatOptions, InputBatch, InputFormat, InputSplit, SplitOptions } from './input/format.js';
export {
  type SequenceFileInputOptions,
  sequenceFileAsBinaryInput,
  sequenceFileAsTextInput,
  sequenceFileInput,
} from './input/sequence-file.js';
export {
  type KeyValueTextInputOptions,
  keyValueTextInput,
  type NLineInputOptions,
  nLineInput,
  type TextInputOptions,
  textInput,
} from './input/text.js';
export { split, tokens } from './java-strings.js';
export {
  type Chain,
  defineChain,
  defineJob,
  type Emit,
  type Job,
  type JobFields,
  type JobFunctions,
  type Mapper,
  type RecordTypes,
  type Reducer,
  type TaskContext,
  type Values,
} from './job.js';
export type { OutputFormat, OutputPart, RecordWriter } from './output/format.js';
export { type MapFileOutputOptions, mapFileOutput } from './output/map-file.js';
export { sequenceFileOutput } from './output/sequence-file.js';
export { type TextOutputOptions, textOutput } from './output/text.js';
export { type JobResult, runJob } from './run.js';
export type { JobProgress, RunOptions } from './runner.js';
export { sum } from './sum.js';
export { type TestResult, testJob } from './test-job.js';
