import type { Detail, RecordRow } from '../model.js';
import { button, byId, byteSize, count, download, element, visible } from './dom.js';
import { tree } from './tree.js';

/** One record, in whichever forms suit it. */
export class DetailPanel {
  /** The tab that the user last chose. */
  private preferred: string | undefined;
  private imageUrl = '';

  constructor(private readonly fileName: string) {
    byId('detail').hidden = true;
  }

  show(row: RecordRow, detail: Detail): void {
    const { content, key, error, size } = detail;
    const name = row.number === undefined ? `at byte ${count(row.offset)}` : count(row.number + 1);
    byId('detail').hidden = false;
    byId('detail-title').textContent = `Record ${name}`;
    byId('detail-facts').textContent =
      `${byteSize(size)}${row.number === undefined ? '' : ` · at byte ${count(row.offset)}`}`;
    byId('detail-key').textContent = visible(key.text) || '(empty)';
    byId('detail-error').textContent = error ? `The value does not fit its type: ${error}` : '';
    const extension = content.type.startsWith('image/') ? content.type.slice(6) : 'bin';
    byId('download-value').onclick = () =>
      download(content, `${this.fileName}-${row.number === undefined ? row.offset : row.number + 1}.${extension}`);

    const views = Object.entries(this.viewsOf(detail)).filter((view): view is [string, () => Node] => Boolean(view[1]));
    const open = (chosen: string) => {
      for (const [i, [label, render]] of views.entries()) {
        tabs[i].ariaSelected = String(label === chosen);
        if (label === chosen) byId('detail-body').replaceChildren(render());
      }
    };
    const tabs = views.map(([label]) => {
      const tab = button(label, () => {
        this.preferred = label;
        open(label);
      });
      tab.role = 'tab';
      return tab;
    });
    byId('detail-tabs').replaceChildren(...tabs);
    open((views.find(([label]) => label === this.preferred) ?? views[0])[0]);
  }

  private viewsOf({
    content,
    columns,
    tree: parts,
    text,
    head,
    size,
  }: Detail): Record<string, false | undefined | (() => Node)> {
    return {
      Image: content.type.startsWith('image/') && (() => this.image(content)),
      Columns: columns && (() => element('table', 'columns', ...columns.map(columnRow))),
      Tree: parts && (() => element('div', 'tree', tree(parts.value))),
      Text: text !== undefined && (() => element('pre', 'text', visible(text, '\t\n\r') || '(empty)')),
      Hex: () =>
        element('pre', 'hex', hexDump(head), size > head.length ? `\n… ${byteSize(size - head.length)} more` : ''),
    };
  }

  private image(content: Blob): HTMLElement {
    URL.revokeObjectURL(this.imageUrl);
    this.imageUrl = URL.createObjectURL(content);
    const image = Object.assign(element('img'), { src: this.imageUrl, alt: "The record's image" });
    image.onerror = () => image.replaceWith(`This browser cannot show the ${content.type} data.`);
    return image;
  }
}

function columnRow([name, value]: [string, string]): HTMLElement {
  return element('tr', '', element('th', '', visible(name)), element('td', '', visible(value)));
}

function hexDump(bytes: Uint8Array): string {
  const lines: string[] = [];
  const hex = (number: number, digits = 2) => number.toString(16).padStart(digits, '0');
  for (let at = 0; at < bytes.length; at += 12) {
    const line = [...bytes.subarray(at, at + 12)];
    const characters = line.map((byte) => (byte >= 32 && byte < 127 ? String.fromCharCode(byte) : '·')).join('');
    lines.push(
      `${hex(at, 4)}  ${line
        .map((byte) => hex(byte))
        .join(' ')
        .padEnd(35)}  ${characters}`,
    );
  }
  return lines.join('\n') || '(empty)';
}
