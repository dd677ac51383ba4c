export { encoded } from './encoded.js';
export { type HiveOptions, hive } from './hive.js';
export { json } from './json.js';
export { type ProtobufMessage, protobuf } from './protobuf.js';
