import { lookup } from 'node:dns/promises';
import { readFile } from 'node:fs/promises';
import { NO_BYTES } from '../../../bytes/arrays.js';
import { ByteReader } from '../../../bytes/byte-reader.js';
import { ByteWriter } from '../../../bytes/byte-writer.js';
import { protobufFields, readVarint } from '../../../bytes/protobuf.js';
import { lossyText } from '../../../bytes/text.js';
import { SequenceFileError } from '../../../errors.js';
import { fileError } from '../../node/errors.js';

const KINDS = ['HDFS_DELEGATION_TOKEN', 'WEBHDFS delegation', 'SWEBHDFS delegation'];

/** The identifier, password, kind and service. */
type Token = Uint8Array[];

/** The URL form of the token in Hadoop's token file that was issued for one of `services`, and for no other. */
export async function findToken(services: readonly string[]): Promise<string | undefined> {
  const file = process.env.HADOOP_TOKEN_FILE_LOCATION;
  if (!file) return undefined;
  const bytes = await readFile(file).catch((error) => Promise.reject(fileError(error, file)));
  const tokens = parseTokens(bytes, file).filter(([, , kind]) => KINDS.includes(lossyText(kind)));
  if (tokens.length === 0) return undefined;
  const names = (await Promise.all(services.map(spellings))).flat();
  const token = tokens.find(([, , , service]) => names.includes(lossyText(service).toLowerCase()));
  if (!token) return undefined;
  const output = new ByteWriter();
  for (const field of token) {
    output.writeVInt(field.length);
    output.writeBytes(field);
  }
  return Buffer.from(output.written()).toString('base64url');
}

/** By default Hadoop names a service by its IP address. */
async function spellings(service: string): Promise<string[]> {
  const [, host, port] = /^(?!ha-s?(?:web)?hdfs:)(.+):(\d+)$/.exec(service) ?? [];
  const addresses = host ? await lookup(host, { all: true }).catch(() => []) : [];
  return [service.toLowerCase(), ...addresses.map(({ address }) => `${address}:${port}`)];
}

function parseTokens(bytes: Uint8Array, file: string): Token[] {
  try {
    const input = new ByteReader(bytes);
    const format = lossyText(input.readBytes(4)) === 'HDTS' ? input.readByte() : undefined;
    if (format === 0) return writableTokens(input);
    if (format === 1) return protobufTokens(input.readBytes(Number(readVarint(input))));
  } catch {
    // The cause is left out, since it could quote a secret.
  }
  const reason = 'HADOOP_TOKEN_FILE_LOCATION names this file, but it is not a Hadoop token file';
  throw new SequenceFileError('INVALID_OPTION', reason, { file });
}

function writableTokens(input: ByteReader): Token[] {
  const field = () => input.readBytes(input.readVInt());
  const tokens: Token[] = [];
  for (let left = input.readVInt(); left > 0; left--) {
    const [_alias, ...token] = Array.from({ length: 5 }, field);
    tokens.push(token);
  }
  return tokens;
}

function protobufTokens(credentials: Uint8Array): Token[] {
  const fields = (message: Uint8Array, number: number) =>
    [...protobufFields(new ByteReader(message))].flatMap((each) =>
      each.field === number && each.wireType === 2 ? [each.value] : [],
    );
  return fields(credentials, 1)
    .flatMap((entry) => fields(entry, 2))
    .map((token) => [1, 2, 3, 4].map((number) => fields(token, number)[0] ?? NO_BYTES));
}
