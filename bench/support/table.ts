/** Runs the cases whose names `wanted` accepts. */
export type Suite = (wanted: (name: string) => boolean) => Promise<void>;

/** Returns a function that prints one row of a Markdown table, with the heading before the first. */
export function table(title: string, ...columns: string[]): (...cells: (string | number)[]) => void {
  const line = (cells: (string | number)[]) =>
    console.log(`| ${cells.map((cell) => (typeof cell === 'number' ? figure(cell) : cell)).join(' | ')} |`);
  let started = false;
  return (...cells) => {
    if (!started) {
      console.log(`\n### ${title}\n`);
      line(columns);
      line(columns.map(() => '---'));
    }
    started = true;
    line(cells);
  };
}

function figure(value: number): string {
  return value >= 100 ? value.toFixed(0) : value.toPrecision(3);
}

export function times(ratio: number): string {
  return `${ratio.toFixed(2)}x`;
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** A figure means nothing unless every side did the same work. */
export function expectSame(what: string, ...results: unknown[]): void {
  if (new Set(results).size !== 1) throw new Error(`${what} differ: ${results.join(', ')}`);
}
