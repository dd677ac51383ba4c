export { ArrayFileReader, ArrayFileWriter } from './array-file.js';
export type { BloomOptions } from './bloom.js';
export { checkMapFile } from './check.js';
export { isMapFile, type MapFileReaderOptions } from './directory.js';
export { type PartitionedMapFileOptions, PartitionedMapFileReader } from './partitions.js';
export { BloomMapFileReader, type Closest, type KeyRange, MapFileReader } from './reader.js';
export { SetFileReader, SetFileWriter } from './set-file.js';
export { BloomMapFileWriter, type MapFileLayoutOptions, MapFileWriter, type MapFileWriterOptions } from './writer.js';
