import {
  type AnyWritable,
  defaultRegistry,
  describePayload,
  deserialize,
  guessLayouts,
  json,
  parseType,
  rest,
} from '../../index.js';
import type { Detail, Opened, Side } from '../model.js';
import type { Field } from './field.js';
import type { Place } from './walk.js';

const TEXT_CHARACTERS = 100_000;
const HEX_BYTES = 8192;
const MAX_TREE_BYTES = 4 * 2 ** 20;

/** The layouts that fit an unknown class, or the way to decode what a known container holds. */
export async function suggest(field: Field, samples: Uint8Array[]): Promise<Opened['sides'][Side]> {
  if (!defaultRegistry.get(field.type.className)) {
    const suggestions = (await guessLayouts(samples)).map(({ expression, ambiguities }) => {
      const doubts = ambiguities.map(({ field, types }) => `${field} is ${types.join(' or ')}`);
      return { expression, note: ['A guess', ...doubts].join('; ') };
    });
    return { known: false, suggestions };
  }
  const container = field.containerName;
  const payload = container
    ? await describePayload(
        samples.map((bytes) => field.content(bytes)),
        { container },
      )
    : undefined;
  return {
    known: true,
    suggestions: payload?.expression
      ? [{ expression: payload.expression, note: `Looks like ${payload.description}` }]
      : [],
  };
}

export async function detailOf({ batch, index }: Place, fields: Record<Side, Field>): Promise<Detail> {
  const field = fields.value;
  const bytes = batch.valueBytes(index);
  const content = field.content(bytes);
  const container = field.containerName;
  const payload = container ? await describePayload([content], { container }) : undefined;
  const cell = field.cell(bytes, TEXT_CHARACTERS);
  // Only a raster type is ever passed on, so a value cannot become a page.
  const type =
    payload?.kind === 'image' && /^image\/(?!svg)/.test(payload.mediaType ?? '')
      ? payload.mediaType
      : 'application/octet-stream';
  const detail: Detail = {
    key: fields.key.cell(batch.keyBytes(index), 2000),
    size: content.length,
    head: content.slice(0, HEX_BYTES),
    content: new Blob([content as Uint8Array<ArrayBuffer>], { type }),
    ...(cell.note === 'error' ? { error: cell.text } : cell.note && container !== 'text' ? {} : { text: cell.text }),
  };
  if (detail.error || bytes.length > MAX_TREE_BYTES) return detail;
  const decoded = !container || field.isChosen ? await decode(field.type, bytes) : undefined;
  if (decoded) return { ...detail, tree: decoded, columns: columnsOf(decoded.value) };
  if (payload?.kind === 'hive' || detail.text?.includes('\x01')) {
    const columns = detail.text
      ?.split('\x01')
      .map((text, i): [string, string] => [`${i + 1}`, text === '\\N' ? 'NULL' : text]);
    return { ...detail, columns };
  }
  if (payload?.kind === 'json') return { ...detail, tree: await decode(json(rest), content) };
  return payload?.expression ? { ...detail, tree: await decode(parseType(payload.expression), bytes) } : detail;
}

/** A value with parts, as data that can go to the page. */
async function decode(type: AnyWritable, bytes: Uint8Array): Promise<Detail['tree']> {
  try {
    await type.load?.();
    const read = deserialize(type, bytes);
    // The JSON form of a `json` payload is its value too, but not every class's value can be cloned.
    const value = structuredClone(type.toJson && type.shape !== 'bytes' ? type.toJson(read) : read);
    return typeof value === 'object' && value !== null && !ArrayBuffer.isView(value) && !(value instanceof Date)
      ? { value }
      : undefined;
  } catch {
    // The text and the bytes are still shown.
    return undefined;
  }
}

/** The fields of a flat row. */
function columnsOf(value: unknown): Detail['columns'] {
  const entries = Object.entries(value as object);
  const isFlat = !Array.isArray(value) && entries.every(([, item]) => item === null || typeof item !== 'object');
  return isFlat && entries.length > 0
    ? entries.map(([name, item]) => [name, item === null ? 'NULL' : String(item)])
    : undefined;
}
