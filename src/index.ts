export { ByteReader } from './bytes/byte-reader.js';
export { ByteWriter, type LongInput } from './bytes/byte-writer.js';
export type { Column } from './bytes/column.js';
export { type CodecName, codecs, findCodec } from './codecs/builtin.js';
export { type Backend, type Codec, type CodecDefinition, defineCodec, type Transform } from './codecs/codec.js';
export { type PathColumnOptions, partitionsOf } from './convert/columns.js';
export { EXPORT_FORMATS, type ExportOptions, type ParquetOptions, RecordExporter } from './convert/export.js';
export { type GenerateOptions, generateFile, generateRecords } from './convert/generate.js';
export { IMPORT_FORMATS, type ImportOptions, importRecords } from './convert/import.js';
export { type MergeOptions, type MergeResult, mergeFiles, type SortOptions, sortFiles } from './convert/merge.js';
export { type PackOptions, type PackSummary, packDirectory, type UnpackOptions, unpackFiles } from './convert/pack.js';
export { PRINT_FORMATS, type PrintedChunk, type PrintOptions, printRecords } from './convert/print.js';
export { parseValue, printValue } from './convert/single-value.js';
export { measure, type SizeSummary, type Statistics } from './convert/statistics.js';
export { type ErrorCode, type ErrorDetails, SequenceFileError } from './errors.js';
export { closeOrAbort } from './files/close-or-abort.js';
export { type FollowOptions, followFile, followRecords } from './files/follow.js';
export {
  ArrayFileReader,
  ArrayFileWriter,
  BloomMapFileReader,
  BloomMapFileWriter,
  type BloomOptions,
  type Closest,
  checkMapFile,
  isMapFile,
  type KeyRange,
  type MapFileLayoutOptions,
  MapFileReader,
  type MapFileReaderOptions,
  MapFileWriter,
  type MapFileWriterOptions,
  type PartitionedMapFileOptions,
  PartitionedMapFileReader,
  SetFileReader,
  SetFileWriter,
} from './files/map-file/index.js';
export { decodeSequenceFile, encodeSequenceFile } from './files/memory.js';
export { SequenceFileReader } from './files/reader.js';
export type { ByteRange, KeyValue, ReaderOptions } from './files/reader-options.js';
export {
  type Damage,
  type DamageReport,
  type RecoverOptions,
  recoverFile,
  verifyFile,
} from './files/recovery/index.js';
export { SequenceFileWriter } from './files/writer.js';
export type { LayoutOptions, WriterOptions } from './files/writer-options.js';
export type { RawBatch } from './format/batch.js';
export type { Compression, Header } from './format/header.js';
export type { Limits } from './limits.js';
export { redact } from './redact.js';
export { checkOutput, type ListOptions, listFiles } from './storage/list.js';
export { openSource } from './storage/open.js';
export type { RemoteOptions } from './storage/remote/types.js';
export type { S3Options } from './storage/s3/options.js';
export type {
  ByteStream,
  FileStatus,
  FileSystem,
  NodeWritableStream,
  RangeSource,
  Sink,
  Source,
  StorageOptions,
  Target,
} from './storage/types.js';
export { discardUnfinished } from './storage/unfinished.js';
export type { HdfsOptions } from './storage/webhdfs/options.js';
export { BytesWritable, MD5Hash, rawWritable } from './writables/binary.js';
export {
  array,
  type ListWritable,
  type NullableWritable,
  named,
  nullable,
  optional,
  type StructWritable,
  struct,
  varray,
} from './writables/combinators.js';
export {
  type ProtobufValue,
  ProtobufWritable,
  type ThriftValue,
  ThriftWritable,
} from './writables/elephant-bird/index.js';
export { char, date, decimal, fixed, jutf, rest, string32, timestamp } from './writables/fields.js';
export { DoubleWritable, FloatWritable } from './writables/floats.js';
export {
  describePayload,
  type GuessOptions,
  guessLayouts,
  type LayoutGuess,
  type PayloadDescription,
  type PayloadOptions,
} from './writables/guess/index.js';
export {
  ArrayPrimitiveWritable,
  type ClassedValue,
  type EnumSetValue,
  EnumSetWritable,
  generic,
  type MapEntry,
  type MapInput,
  MapWritable,
  type ObjectValue,
  ObjectWritable,
  type PrimitiveArray,
  SortedMapWritable,
  type TupleSlot,
  TupleWritable,
  TypedBytesWritable,
  type TypedValue,
  twoDArray,
} from './writables/hadoop/index.js';
export { type HBaseCell, HBaseResult, type HBaseRow, ImmutableBytesWritable } from './writables/hbase/index.js';
export {
  ByteWritable,
  IntWritable,
  LongAsNumber,
  LongWritable,
  ShortWritable,
  VIntWritable,
  VLongAsNumber,
  VLongWritable,
} from './writables/integers.js';
export {
  JavaBoolean,
  JavaByte,
  JavaDouble,
  JavaFloat,
  JavaInteger,
  JavaLong,
  JavaShort,
  JavaString,
} from './writables/java/index.js';
export type { JsonOptions } from './writables/json.js';
export { LongAsLong, VLongAsLong } from './writables/long-variants.js';
export { type MahoutVector, VarIntWritable, VarLongWritable, VectorWritable } from './writables/mahout/index.js';
export { NutchCrawlDatum } from './writables/nutch/crawl-datum.js';
export { NutchContent, NutchInlinks, NutchParseData, NutchParseText } from './writables/nutch/pages.js';
export { NutchParseStatus, NutchProtocolStatus } from './writables/nutch/statuses.js';
export { encoded, type HiveOptions, hive, json, type ProtobufMessage, protobuf } from './writables/payloads/index.js';
export { defaultRegistry, Registry } from './writables/registry.js';
export type { Shape } from './writables/shape.js';
export { BooleanWritable, NullWritable } from './writables/simple.js';
export { LossyText, Text, TextAsBytes, textIn, UTF8 } from './writables/text.js';
export { parseType } from './writables/type-expression.js';
export {
  type AnyWritable,
  type ComparableWritable,
  defineWritable,
  deserialize,
  type SerializedOperations,
  serialize,
  type Writable,
} from './writables/writable.js';
