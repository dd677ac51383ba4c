// Names are strings of bytes, as in pack-names.ts.

const MAX_NAME = 255;
// Leaves room for a number and an extension.
const MAX_STEM = 200;
const MAX_DEPTH = 200;

// biome-ignore lint/suspicious/noControlCharactersInRegex: Windows forbids them in names.
const WINDOWS_FORBIDDEN = /[\x00-\x1f<>:"\\|?*]|[. ]$/g;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)(\d|\xc2[\xb9\xb2\xb3])) *(\.|$)/i;
const NEEDS_CARE = /(^|\/)\.{0,2}(\/|$)|\0/;

const percent = (character: string) => `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;

/** A relative path that stays inside its directory: the key itself if the system allows, and empty if nothing is left. */
export function safePath(key: string, windows = process.platform === 'win32'): string {
  if (!windows && key.length <= MAX_NAME && !NEEDS_CARE.test(key)) return key;
  const names = key.split('/').filter((name) => name !== '' && name !== '.');
  return names.length > MAX_DEPTH ? '' : names.map((name) => safeName(name, windows)).join('/');
}

function safeName(name: string, windows: boolean): string {
  if (name === '..') return '%2E%2E';
  let safe = name.replace(windows ? WINDOWS_FORBIDDEN : /\0/g, percent);
  if (windows && WINDOWS_DEVICE.test(safe)) safe = percent(safe) + safe.slice(1);
  return safe.length > MAX_NAME ? marked(safe, '~') : safe;
}

/** Puts `mark` before the extension, in a name that is short enough. */
export function marked(name: string, mark: string): string {
  const dot = /(?<=.)\.[a-z\d]{1,10}$/i.exec(name)?.index ?? name.length;
  let end = Math.min(dot, MAX_STEM);
  // A cut inside a UTF-8 character would spoil it.
  while (end < dot && end > MAX_STEM - 3 && (name.charCodeAt(end) & 0xc0) === 0x80) end--;
  return name.slice(0, end) + mark + name.slice(dot);
}
