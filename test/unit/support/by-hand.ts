// Lays files out without src/, for the versions and the faults that the writer does not produce.
import { int, SYNC } from './files.js';

export const MARKER = Buffer.concat([int(-1), SYNC]);

/** Up to 127 bytes after their length. */
export function short(content: string | Uint8Array): Buffer {
  const bytes = Buffer.from(content);
  if (bytes.length > 127) throw new RangeError('the length needs more than one byte');
  return Buffer.concat([Uint8Array.of(bytes.length), bytes]);
}

export function header({
  version = 6,
  key = 'org.apache.hadoop.io.IntWritable',
  value = 'org.apache.hadoop.io.Text',
  compression = 'none',
  codec = 'org.apache.hadoop.io.compress.DefaultCodec',
} = {}): Buffer {
  const name = (text: string) => (version < 4 ? [Uint8Array.of(0), short(text)] : [short(text)]);
  const parts = [Buffer.from('SEQ'), Uint8Array.of(version), ...name(key), ...name(value)];
  if (version >= 3) parts.push(Uint8Array.of(Number(compression !== 'none')));
  if (version >= 4) parts.push(Uint8Array.of(Number(compression === 'block')));
  if (version >= 5 && compression !== 'none') parts.push(short(codec));
  if (version >= 6) parts.push(int(0));
  if (version >= 2) parts.push(SYNC);
  return Buffer.concat(parts);
}

export function record(key: Uint8Array, value: Uint8Array): Buffer {
  return Buffer.concat([int(key.length + value.length), int(key.length), key, value]);
}

export function block(count: number, buffers: Uint8Array[]): Buffer {
  return Buffer.concat([MARKER, Uint8Array.of(count), ...buffers.map(short)]);
}

export function file(...parts: Uint8Array[]): Buffer {
  return Buffer.concat(parts);
}
