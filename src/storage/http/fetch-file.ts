import { SequenceFileError } from '../../errors.js';
import { isTransientStatus, type RemoteOptions, type Reply, request, TransientError } from '../remote/index.js';

const MAX_REDIRECTS = 10;
const REDIRECTS = [301, 302, 303, 307, 308];

function parseUrl(text: string, base?: URL): URL {
  try {
    return new URL(text, base);
  } catch {
    // The parser's own error quotes the text.
    throw new SequenceFileError('INVALID_OPTION', base ? 'the server redirects to an invalid URL' : 'invalid URL');
  }
}

export function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Where a redirect leads, if it is safe to go there. */
export function redirectTarget(from: URL, location: string): URL {
  const to = parseUrl(location, from);
  if (to.protocol === 'https:' || (to.protocol === 'http:' && from.protocol === 'http:')) return to;
  const reason = `the server redirects from ${from.protocol} to ${to.protocol}, which is not safe to follow`;
  throw new SequenceFileError('IO_ERROR', reason);
}

/** One attempt at a GET, through any redirects. The reply's status is 200, 206, 404, 410 or 416. */
export async function fetchFile(location: string, range: string | undefined, policy?: RemoteOptions): Promise<Reply> {
  let url = parseUrl(location);
  const { origin, username, password } = url;
  const login = new TextEncoder().encode(`${percentDecoded(username)}:${percentDecoded(password)}`);
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    url.username = url.password = '';
    const headers: Record<string, string> = { 'accept-encoding': 'identity' };
    if (range) headers.range = `bytes=${range}`;
    if ((username || password) && url.origin === origin) {
      headers.authorization = `Basic ${btoa(String.fromCharCode(...login))}`;
    }
    const reply = await request(url, { headers }, policy);
    const { status } = reply;
    if ([200, 206, 404, 410, 416].includes(status)) return reply;
    // The body is not quoted: servers repeat the signed query in it.
    reply.body.destroy();
    const next = reply.header('location');
    if (!REDIRECTS.includes(status) || next === undefined) throw refusal(status);
    url = redirectTarget(url, next);
  }
  throw new SequenceFileError('IO_ERROR', `the server redirects more than ${MAX_REDIRECTS} times`);
}

function refusal(status: number): SequenceFileError {
  const reason = `the server answered HTTP ${status}`;
  if (isTransientStatus(status)) return new TransientError(reason);
  const advice = status === 401 || status === 403 ? ': access is denied; check the password, or sign the URL anew' : '';
  return new SequenceFileError('IO_ERROR', reason + advice);
}
