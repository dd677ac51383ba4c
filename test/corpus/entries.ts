import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export const corpus = fileURLToPath(new URL('../../../shared/corpus/', import.meta.url));
const [names, ...lines] = readFileSync(`${corpus}manifest.tsv`, 'utf8')
  .trimEnd()
  .split(/\r?\n/)
  .map((line) => line.split('\t'));
export const entries = lines.map((cells) => Object.fromEntries(names.map((name, i) => [name, cells[i]])));
export const expecting = (result: string) => entries.filter((entry) => entry.expect === result);
