import { invalidValue } from '../errors.js';

const ISO_TIME = /^((?:[+-]\d\d)?\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d)?(?:\.(\d{1,9}))?(Z|[+-]\d\d:\d\d)?)?$/;

/** An instant, in whole seconds since 1970 and the nanoseconds after them. */
export interface Instant {
  seconds: number;
  nanos: number;
}

/** Takes ISO 8601 alone, because other spellings are ambiguous. A time without a zone is in UTC. */
export function parseInstant(text: unknown): Instant {
  const match = typeof text === 'string' ? ISO_TIME.exec(text.trim()) : null;
  const [, day, minute = '00:00', second = ':00', fraction = '', zone = 'Z'] = match ?? [];
  const milliseconds = Date.parse(`${day}T${minute}${second}${zone}`);
  // The engine would take February 30 for a day in March.
  if (Number.isNaN(milliseconds) || !new Date(`${day}T00:00Z`).toISOString().startsWith(day)) {
    throw invalidValue('a time such as 2024-01-31 or 2024-01-31T12:00:00.5Z', text);
  }
  return { seconds: milliseconds / 1000, nanos: Number(fraction.padEnd(9, '0')) };
}

export function parseDate(text: unknown): Date {
  const { seconds, nanos } = parseInstant(text);
  if (nanos % 1e6 !== 0) throw invalidValue('a time in whole milliseconds', text);
  return new Date(seconds * 1000 + nanos / 1e6);
}

/** In UTC, with three, six or nine fraction digits. */
export function instantText({ seconds, nanos }: Instant): string {
  const fraction = String(nanos)
    .padStart(9, '0')
    .replace(/(000){1,2}$/, '');
  return new Date(seconds * 1000).toISOString().replace('.000Z', `.${fraction}Z`);
}
