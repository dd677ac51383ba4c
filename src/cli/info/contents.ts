import {
  type AnyWritable,
  ByteReader,
  BytesWritable,
  defaultRegistry,
  describePayload,
  deserialize,
  guessLayouts,
  type LayoutGuess,
  type Limits,
  type PayloadDescription,
  parseType,
  type ReaderOptions,
  type SequenceFileReader,
  Text,
  TextAsBytes,
} from '../../index.js';
import { preview } from './preview.js';

export type Side = 'key' | 'value';

/** What the sampled keys or values show. Each `first` is a preview of the first one. */
export interface Contents {
  sampled: number;
  first: string;
  payload?: PayloadDescription & { first?: string };
  /** Present only if the class is unknown. */
  guesses?: (LayoutGuess & { first: string })[];
}

export async function examine(
  reader: SequenceFileReader,
  side: Side,
  samples: readonly Uint8Array[],
  { registry = defaultRegistry, ...options }: ReaderOptions,
): Promise<Contents> {
  const type = reader[`${side}Type`];
  const firstAs = (reading: AnyWritable) => previewAs(reading, samples[0], options.limits);
  const contents = { sampled: samples.length, first: await firstAs(type) };
  if (options[side]) return contents;
  if (!registry.get(type.className)) {
    const guesses = (await guessLayouts(samples)).map(async (guess) => ({
      ...guess,
      first: await firstAs(parseType(guess.expression)),
    }));
    return { ...contents, guesses: await Promise.all(guesses) };
  }
  const payload = await payloadOf(type, samples);
  if (!payload?.expression) return { ...contents, payload };
  return { ...contents, payload: { ...payload, first: await firstAs(parseType(payload.expression, registry)) } };
}

async function payloadOf(type: AnyWritable, samples: readonly Uint8Array[]): Promise<PayloadDescription | undefined> {
  if (type !== Text && type.shape !== 'bytes') return undefined;
  const container = type === Text ? 'text' : type === BytesWritable ? 'bytes' : type.className;
  let payloads: Uint8Array[];
  try {
    payloads = samples.map((bytes) => deserialize(type === Text ? TextAsBytes : type, bytes) as Uint8Array);
  } catch {
    // Values that don't fit their class hold no payload to speak of.
    return undefined;
  }
  return describePayload(payloads, { container });
}

async function previewAs(type: AnyWritable, bytes: Uint8Array, limits: Partial<Limits> = {}): Promise<string> {
  try {
    await type.load?.();
    const input = new ByteReader(bytes).limitTo(limits);
    const value = type.read(input);
    input.expectEnd();
    return preview(type.toJson ? type.toJson(value) : value);
  } catch (error) {
    return `(cannot be read: ${error instanceof Error ? error.message : error})`;
  }
}

/** The labelled lines of the text report. */
export function contentRows(side: Side, contents: Contents | undefined): [string, string][] {
  if (!contents) return [];
  const { sampled, first, payload, guesses } = contents;
  const option = (expression: string) => `--${side} '${expression.replaceAll("'", "'\\''")}'`;
  const rows: [string, string][] = [[`First ${side}`, first]];
  const isPlain = payload?.kind === 'empty' || payload?.kind === 'text' || payload?.kind === 'binary';
  if (payload && (payload.expression || !isPlain)) rows.push(['Looks like', payload.description]);
  if (payload?.expression) rows.push(['', option(payload.expression)], ['', `  ${payload.first}`]);
  if (!guesses) return rows;
  const evidence = sampled === 1 ? `the one ${side} sampled` : `all ${sampled} ${side}s sampled`;
  const outcome = guesses.length > 0 ? `these guesses fit ${evidence}` : `no layout was found that fits ${evidence}`;
  rows.push(['', `The class is unknown; ${outcome}.`]);
  guesses.forEach(({ expression, first, ambiguities }, index) => {
    rows.push([`Guess ${index + 1}`, option(expression)], ['', `  ${first}`]);
    const doubts = ambiguities.map(({ field, types }) => `${field} is ${types.join(' or ')}`);
    if (doubts.length > 0) rows.push(['', `  ambiguous: ${doubts.join('; ')}`]);
  });
  return rows;
}
