import type { Opened, Survey } from '../model.js';
import { byId, byteSize, count, element, visible } from './dom.js';

const MAX_METADATA = 200;

function entries(list: HTMLElement, rows: (readonly [string, string, string?] | false | undefined)[]): void {
  const shown = rows.filter((row) => typeof row === 'object');
  list.replaceChildren(
    ...shown.flatMap(([name, value, className]) => [
      element('dt', '', visible(name)),
      element('dd', className, visible(value)),
    ]),
  );
}

/** The header and the sizes, with as much as the survey has found. */
export function showSummary({ header, size, codec }: Opened, survey?: Survey): void {
  const soFar = survey?.complete ? '' : ' so far';
  const ratio = survey && survey.bytes / survey.storedBytes;
  const isCompressed = header.compression !== 'none';
  entries(byId('facts'), [
    ['Size', byteSize(size)],
    ['Records', survey ? count(survey.records) + soFar : 'not counted'],
    header.compression === 'block' && survey && ['Blocks', count(survey.spanCount) + soFar],
    survey && survey.damageCount > 0 && ['Damage', count(survey.damageCount, 'range') + soFar, 'error'],
    ['Compression', isCompressed ? `${header.compression}, ${codec ?? header.codecClass}` : 'none'],
    isCompressed && survey && survey.bytes > 0 && ['Unpacked', `${byteSize(survey.bytes)}, ${ratio?.toFixed(1)} to 1`],
    ['Version', String(header.version)],
  ]);
  const metadata = Object.entries(header.metadata);
  byId('metadata-section').hidden = metadata.length === 0;
  entries(byId('metadata'), [
    ...metadata.slice(0, MAX_METADATA),
    metadata.length > MAX_METADATA && ['…', `${count(metadata.length - MAX_METADATA)} more`],
  ]);
}
