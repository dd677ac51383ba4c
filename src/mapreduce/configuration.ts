import { localPath } from '#local';
import { SequenceFileError } from '../errors.js';
import { expandVariables, readHadoopXml } from '../storage/node/hadoop-xml.js';
import { currentName } from './property-names.js';

/** Settings by name. An undefined value sets nothing. */
export type Properties = Readonly<Record<string, string | number | boolean | undefined>>;

const NUMBER = /^([+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?|0x[0-9a-f]+)$/i;

/** A job's settings. Hadoop's old property names stand for the new ones. */
export class Configuration {
  private readonly values = new Map<string, string>();

  /** A later layer overrides an earlier one. */
  constructor(...layers: (Properties | undefined)[]) {
    for (const [name, value] of layers.flatMap((layer) => Object.entries(layer ?? {}))) {
      if (value !== undefined) this.values.set(currentName(name), String(value));
    }
  }

  /** A property, with `${property}` and `${env.NAME}` expanded. */
  get(name: string): string | undefined {
    const value = this.values.get(currentName(name));
    return value?.includes('${') ? expandVariables(value, (other) => this.values.get(currentName(other))) : value;
  }

  /** A property that must be a number, if it is set. */
  getNumber(name: string): number | undefined {
    const text = this.matching(name, NUMBER, 'a number');
    return text === undefined ? undefined : Number(text);
  }

  /** A property that must be `true` or `false`, if it is set. */
  getBoolean(name: string): boolean | undefined {
    const text = this.matching(name, /^(true|false)$/i, 'true or false');
    return text === undefined ? undefined : text.toLowerCase() === 'true';
  }

  /** Every property under its new name, with its variables unexpanded. */
  toRecord(): Record<string, string> {
    return Object.fromEntries(this.values);
  }

  private matching(name: string, pattern: RegExp, expected: string): string | undefined {
    const text = this.get(name)?.trim();
    if (text === undefined || pattern.test(text)) return text;
    throw new SequenceFileError('INVALID_OPTION', `${name} must be ${expected}, got ${JSON.stringify(text)}`);
  }
}

/** Reads the properties of a Hadoop XML configuration file. */
export async function readConfiguration(path: string | URL): Promise<Record<string, string>> {
  return readHadoopXml(localPath(path));
}
