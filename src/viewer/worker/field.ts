import {
  type AnyWritable,
  BytesWritable,
  defaultRegistry,
  deserialize,
  parseType,
  printValue,
  Text,
  TextAsBytes,
  textIn,
} from '../../index.js';
import { type Cell, messageOf } from '../model.js';

const CELL_CHARACTERS = 300;
// biome-ignore lint/suspicious/noControlCharactersInRegex: Hive separates fields with the first three.
const UNPRINTABLE = /[^\P{Cc}\t\n\r\x01-\x03]/u;
const utf8 = new TextDecoder();

/** The keys or the values of a file, read as the user has chosen. */
export class Field {
  private constructor(
    readonly type: AnyWritable,
    private readonly encoding: string,
    /** Gives the bytes that a value holds, where it is only a container. */
    private readonly container: AnyWritable | undefined,
    readonly isChosen: boolean,
  ) {}

  static async create(className: string, expression: string, encoding: string): Promise<Field> {
    const registry = encoding ? defaultRegistry.with(textIn(encoding)) : defaultRegistry;
    const stored = registry.resolve(className);
    const type = expression.trim() ? parseType(expression, registry) : stored;
    await registry.load(type);
    const container = stored.className === Text.className ? TextAsBytes : stored.shape === 'bytes' ? stored : undefined;
    return new Field(type, encoding || 'utf-8', container, type !== stored);
  }

  /** How a `TYPE` names the container. */
  get containerName(): string | undefined {
    return this.container === TextAsBytes
      ? 'text'
      : this.container === BytesWritable
        ? 'bytes'
        : this.container?.className;
  }

  /** What Text or bytes hold, and otherwise the serialized value. */
  content(bytes: Uint8Array): Uint8Array {
    try {
      return this.container ? (deserialize(this.container, bytes) as Uint8Array) : bytes;
    } catch {
      return bytes;
    }
  }

  /** The start of a value, for display. */
  cell(bytes: Uint8Array, characters = CELL_CHARACTERS): Cell {
    try {
      if (this.container && (!this.isChosen || this.type.shape === 'bytes'))
        return this.contentCell(this.content(bytes), characters);
      return { text: clip(utf8.decode(printValue(this.type, bytes).subarray(0, 4 * characters)), characters) };
    } catch (error) {
      return { text: messageOf(error), note: 'error' };
    }
  }

  /** All the text in which a search looks. */
  searchable(bytes: Uint8Array): string {
    try {
      if (!this.container || this.isChosen) return utf8.decode(printValue(this.type, bytes));
    } catch {
      // Its bytes may still hold the text.
    }
    return (this.encoding === 'utf-8' ? utf8 : new TextDecoder(this.encoding)).decode(this.content(bytes));
  }

  /** Whether `searchable` is always a part of the stored bytes, taken as UTF-8. */
  get isStoredAsSearched(): boolean {
    return this.container !== undefined && !this.isChosen && this.encoding === 'utf-8';
  }

  private contentCell(content: Uint8Array, characters: number): Cell {
    const head = content.subarray(0, 4 * characters);
    const isText = this.container === TextAsBytes;
    try {
      const text = new TextDecoder(this.encoding, { fatal: true }).decode(head, {
        stream: head.length < content.length,
      });
      if (isText || !UNPRINTABLE.test(text)) return { text: clip(text, characters) };
    } catch {
      if (isText) return { text: clip(new TextDecoder(this.encoding).decode(head), characters), note: 'bytes' };
    }
    const hex = Array.from(content.subarray(0, 32), (byte) => byte.toString(16).padStart(2, '0')).join(' ');
    return {
      text: content.length > 32 ? `${content.length.toLocaleString('en')} bytes: ${hex} …` : hex,
      note: 'bytes',
    };
  }
}

function clip(text: string, characters: number): string {
  return text.length > characters ? `${text.slice(0, characters)}…` : text;
}
