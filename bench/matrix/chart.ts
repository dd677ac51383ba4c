const ROW = 20;
const LABELS = 250;
const PLOT = 440;
const COLOURS = { read: '#2563eb', write: '#e08a1e', command: '#15803d' };
const KINDS = ['read', 'write', 'command'] as const;

type ChartRow = { label: string } & Partial<Record<(typeof KINDS)[number], number>>;

/** An SVG of ratios on a logarithmic scale, as bars that start at 1x. */
export function chart(title: string, rows: readonly ChartRow[]): string {
  const powers = rows.flatMap((row) => KINDS.flatMap((kind) => row[kind] ?? [])).map(Math.log2);
  const [low, high] = [Math.floor(Math.min(0, ...powers)), Math.ceil(Math.max(1, ...powers))];
  const x = (power: number) => Math.round(LABELS + (PLOT * (power - low)) / (high - low));
  const bottom = 56 + ROW * rows.length;
  const text = (left: number, top: number, words: string, attributes = '') =>
    `<text x="${left}" y="${top}" ${attributes}>${words}</text>`;
  const grid = Array.from({ length: high - low + 1 }, (_, i) => low + i).flatMap((power) => [
    `<path d="M${x(power)} 50V${bottom}" stroke="${power === 0 ? '#444' : '#ddd'}"/>`,
    text(x(power), bottom + 16, `${2 ** power}x`, 'text-anchor="middle"'),
  ]);
  const bars = rows.flatMap((row, i) => [
    text(LABELS - 10, 68 + ROW * i, row.label.replaceAll('`', ''), 'text-anchor="end"'),
    ...KINDS.flatMap((kind, j) => {
      const ratio = row[kind];
      const top = 60 + ROW * i + [0, 7, 4][j];
      return ratio
        ? `<path d="M${x(0)} ${top}H${x(Math.log2(ratio))}" stroke="${COLOURS[kind]}" stroke-width="7"/>`
        : [];
    }),
  ]);
  const legend = KINDS.map((kind, j) => text(LABELS + 60 * j, 42, `■ ${kind}`, `fill="${COLOURS[kind]}"`));
  const size = `width="${LABELS + PLOT + 30}" height="${bottom + 28}"`;
  const parts = [
    `<title>${title}</title>`,
    `<rect ${size} fill="#fff"/>`,
    text(12, 22, title, 'font-weight="bold"'),
    ...legend,
    ...grid,
    ...bars,
  ];
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="12" fill="#222">\n${parts.join('\n')}\n</svg>\n`;
}
