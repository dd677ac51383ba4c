// Apostrophes that are already there count too, so that the guard can be taken off again without doubt.
const FORMULA = /^'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;
const NUMBER = /^'*[+-](?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;

/** Whether text needs an apostrophe before it, for a spreadsheet to keep it as text. */
export function needsGuard(text: string): boolean {
  return FORMULA.test(text) && !NUMBER.test(text);
}

export function withoutGuard(text: string): string {
  return text[0] === "'" && needsGuard(text) ? text.slice(1) : text;
}
