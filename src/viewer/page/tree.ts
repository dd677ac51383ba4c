import { button, count, element, visible } from './dom.js';

const OPEN_DEPTH = 3;
const STEP = 200;
const OPEN_SIZE = 30;

/** A value as nested disclosures. A branch is built only when it is opened. */
export function tree(value: unknown, label?: string, depth = 0): HTMLElement {
  const name = label === undefined ? [] : [element('span', 'name', `${visible(label)}: `)];
  const isBranch =
    typeof value === 'object' && value !== null && !(value instanceof Uint8Array) && !(value instanceof Date);
  if (!isBranch) return element('div', 'leaf', ...name, leaf(value));
  const entries = Object.entries(value instanceof Map || value instanceof Set ? [...value] : value);
  const isList = Symbol.iterator in value;
  if (entries.length === 0) return element('div', 'leaf', ...name, isList ? '[]' : '{}');
  const summary = element('span', 'size', count(entries.length, isList ? 'item' : 'field'));
  const branch = element('details', '', element('summary', '', ...name, summary));
  const showFrom = (start: number) => {
    branch.append(...entries.slice(start, start + STEP).map(([key, item]) => tree(item, key, depth + 1)));
    if (start + STEP >= entries.length) return;
    const more = button(`Show more of ${count(entries.length - start - STEP)}`, () => {
      more.remove();
      showFrom(start + STEP);
    });
    branch.append(more);
  };
  branch.open = depth === 0 || (depth < OPEN_DEPTH && entries.length <= OPEN_SIZE);
  if (branch.open) showFrom(0);
  else branch.addEventListener('toggle', () => showFrom(0), { once: true });
  return branch;
}

function leaf(value: unknown): HTMLElement {
  if (value instanceof Uint8Array) return element('span', 'size', count(value.length, 'byte'));
  if (value instanceof Date) return element('span', 'string', value.toJSON());
  return typeof value === 'string'
    ? element('span', 'string', JSON.stringify(value))
    : element('span', 'literal', String(value));
}
