/** The prefix of FileInputFormat's properties. */
export const FILE_INPUT = 'mapreduce.input.fileinputformat';
/** The prefix of FileOutputFormat's properties. */
export const FILE_OUTPUT = 'mapreduce.output.fileoutputformat';

const RENAMED = new Map([
  ['fs.default.name', 'fs.defaultFS'],
  ['dfs.block.size', 'dfs.blocksize'],
  ['io.sort.mb', 'mapreduce.task.io.sort.mb'],
  ['io.sort.factor', 'mapreduce.task.io.sort.factor'],
  ['key.value.separator.in.input.line', 'mapreduce.input.keyvaluelinerecordreader.key.value.separator'],
  ['mapred.compress.map.output', 'mapreduce.map.output.compress'],
  ['mapred.input.dir', `${FILE_INPUT}.inputdir`],
  ['mapred.input.dir.recursive', `${FILE_INPUT}.input.dir.recursive`],
  ['mapred.job.name', 'mapreduce.job.name'],
  ['mapred.job.queue.name', 'mapreduce.job.queuename'],
  ['mapred.line.input.format.linespermap', 'mapreduce.input.lineinputformat.linespermap'],
  ['mapred.map.output.compression.codec', 'mapreduce.map.output.compress.codec'],
  ['mapred.map.tasks', 'mapreduce.job.maps'],
  ['mapred.max.split.size', `${FILE_INPUT}.split.maxsize`],
  ['mapred.min.split.size', `${FILE_INPUT}.split.minsize`],
  ['mapred.output.compress', `${FILE_OUTPUT}.compress`],
  ['mapred.output.compression.codec', `${FILE_OUTPUT}.compress.codec`],
  ['mapred.output.compression.type', `${FILE_OUTPUT}.compress.type`],
  ['mapred.output.dir', `${FILE_OUTPUT}.outputdir`],
  ['mapred.reduce.tasks', 'mapreduce.job.reduces'],
  ['mapred.task.timeout', 'mapreduce.task.timeout'],
  ['mapred.textoutputformat.separator', 'mapreduce.output.textoutputformat.separator'],
]);

/** Today's name for a property that Hadoop has renamed. */
export function currentName(name: string): string {
  return RENAMED.get(name) ?? name;
}
