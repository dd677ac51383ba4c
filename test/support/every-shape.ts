import { expect } from 'vitest';
import { seqfile } from './seqfile.js';

/** A struct with a field of every shape. */
export const EVERY_SHAPE = `com.acme.Row=struct(${[
  'flag:boolean,tiny:byte,small:short,id:int,big:long,ratio:float,score:double,name:text,blob:bytes',
  'price:decimal,day:date,moment:timestamp,note:nullable(text),grid:array(array(nullable(long)))',
  'place:nullable(struct(x:int,tags:array(text),inner:nullable(struct(y:nullable(int))))),extra:json(text),void:null',
].join(',')})`;

/** Records of a long and `EVERY_SHAPE`, as `cat --format jsonl` prints them. */
export const EVERY_SHAPE_JSONL = [
  '{"key":9223372036854775807,"value":{"flag":true,"tiny":-128,"small":32767,"id":-2147483648,"big":-9223372036854775808,"ratio":0.1,"score":-0.0,"name":"=1+1, \\"é😀\\"\\r\\nnext","blob":"+/8A","price":"-12345678901234567890.123456789012345678","day":"2024-02-29T23:00:00.000Z","moment":"1969-12-31T23:59:59.123456789Z","note":"","grid":[[9007199254740993,null],[]],"place":{"x":1,"tags":["a",""],"inner":{"y":null}},"extra":{"a":[1,"b"]},"void":null}}',
  '{"key":-1,"value":{"flag":false,"tiny":0,"small":-1,"id":7,"big":0,"ratio":"NaN","score":"-Infinity","name":"","blob":"","price":"1.50","day":"1900-01-01T00:00:00.000Z","moment":"2262-01-01T00:00:00.000000001Z","note":null,"grid":[],"place":null,"extra":"text","void":null}}',
]
  .map((line) => `${line}\n`)
  .join('');

/** Writes `all.seq` from `EVERY_SHAPE_JSONL`. */
export async function writeEveryShape(cwd: string): Promise<void> {
  const args = `write -o all.seq --from jsonl --key long --value ${EVERY_SHAPE}`;
  expect(await seqfile(args, { cwd, stdin: EVERY_SHAPE_JSONL })).toMatchObject({ status: 0, stderr: '' });
}
