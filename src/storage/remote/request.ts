import { timedBody, within } from './body.js';
import { timeoutOf } from './retry.js';
import type { RemoteOptions, Reply, RequestDetails } from './types.js';

/** One request, with `fetch`. The browser follows redirects, and keeps credentials from other origins. */
export async function request(url: string | URL, details: RequestDetails = {}, policy?: RemoteOptions): Promise<Reply> {
  const timeout = timeoutOf(policy);
  const controller = new AbortController();
  const abort = () => controller.abort();
  const { method, headers, body } = details;
  const signal = details.signal ? AbortSignal.any([details.signal, controller.signal]) : controller.signal;
  const sending = fetch(url, { method, headers, body: body as BodyInit | undefined, signal, cache: 'no-store' });
  const response = await within(timeout, sending, abort);
  return {
    status: response.status,
    header: (name) => response.headers.get(name) ?? undefined,
    body: timedBody(chunksOf(response), timeout, abort),
  };
}

// Not every browser can iterate over a stream.
async function* chunksOf(response: Response): AsyncGenerator<Uint8Array> {
  const reader = response.body?.getReader();
  for (let next = await reader?.read(); next && !next.done; next = await reader?.read()) yield next.value;
}
