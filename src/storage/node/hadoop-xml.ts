import { readFile } from 'node:fs/promises';
import type { XmlElement } from '@rgrove/parse-xml';
import { markedUtf16, strictDecoder } from '../../bytes/text.js';
import { locate, SequenceFileError } from '../../errors.js';
import { fileError } from './errors.js';

const MAX_SUBSTITUTIONS = 20;
const VARIABLE = /\$\{([^}$ ]+)\}/g;

/** The properties of a file such as `core-site.xml`, with their variables unexpanded. */
export async function readHadoopXml(file: string): Promise<Record<string, string>> {
  const { parseXml } = await import('@rgrove/parse-xml');
  const bytes = await readFile(file).catch((error) => Promise.reject(fileError(error, file)));
  try {
    const declared = /^<\?xml[^>]*encoding=["']([^"']+)/.exec(bytes.toString('latin1', 0, 200))?.[1];
    const { root } = parseXml(strictDecoder(markedUtf16(bytes) ?? declared ?? 'utf-8')(bytes));
    if (root?.name !== 'configuration') throw new Error('its root is not <configuration>');
    const properties = new Map<string, string>();
    collect(root, properties, new Set());
    return Object.fromEntries(properties);
  } catch (error) {
    throw locate(error, 'INVALID_OPTION', { file, subject: 'cannot read it as a Hadoop configuration' });
  }
}

function collect(parent: XmlElement, properties: Map<string, string>, finals: Set<string>): void {
  for (const element of elementsOf(parent)) {
    if (element.name === 'configuration') collect(element, properties, finals);
    if (/(^|:)include$/.test(element.name)) throw new Error('XInclude is not supported; name each file instead');
    if (element.name !== 'property') continue;
    const field = (name: string) =>
      elementsOf(element).findLast((child) => child.name === name)?.text ?? element.attributes[name];
    const name = field('name')?.trim();
    if (!name || finals.has(name)) continue;
    const value = field('value');
    // As in Hadoop, an empty value sets nothing.
    if (value) properties.set(name, value);
    if (field('final') === 'true') finals.add(name);
  }
}

function elementsOf(parent: XmlElement): XmlElement[] {
  return parent.children.filter((child): child is XmlElement => child.type === 'element');
}

/** Replaces `${property}`, `${env.NAME}` and `${env.NAME:-default}` as Hadoop does. What is unset stays as it is. */
export function expandVariables(text: string, lookUp: (name: string) => string | undefined): string {
  let expanded = text;
  for (let depth = 0; depth <= MAX_SUBSTITUTIONS && expanded.length <= text.length + 2 ** 20; depth++) {
    const next = expanded.replace(VARIABLE, (whole, name: string) => fromProcess(name) ?? lookUp(name) ?? whole);
    if (next === expanded) return expanded;
    expanded = next;
  }
  throw new SequenceFileError('INVALID_OPTION', `the variables in ${JSON.stringify(text)} refer to each other`);
}

/** The environment, and the Java system properties that configurations commonly use. */
function fromProcess(name: string): string | undefined {
  const { env } = process;
  if (name === 'user.name') return env.USER ?? env.USERNAME;
  if (name === 'user.home') return env.HOME ?? env.USERPROFILE;
  const [, variable, operator, fallback] = /^env\.(.+?)(?:(:?-)(.*))?$/s.exec(name) ?? [];
  if (variable === undefined) return undefined;
  const value = Object.hasOwn(env, variable) ? env[variable] : undefined;
  return operator === ':-' ? value || fallback : (value ?? fallback);
}
