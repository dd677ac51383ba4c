import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export interface Seen {
  op: string;
  atDataNode: boolean;
  url: URL;
}

/** A status to answer with, a reply that is lost after the server has acted, or a cut after some bytes. */
export type Fault = number | 'lose-reply' | { cutAfter: number } | undefined;

/** Listens on loopback until the calling test ends. */
export async function listen(handler: http.RequestListener): Promise<{ address: string; port: number }> {
  const server = http.createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  return { address: `http://127.0.0.1:${port}`, port };
}

/** Stands before a real NameNode and its DataNode, counts what passes, and injects faults. */
export async function startProxy(webhdfs: string, faultFor: (seen: Seen) => Fault = () => undefined) {
  const traffic = { bytes: 0, requests: [] as Seen[], faults: 0 };
  const origins = { name: webhdfs.replace('webhdfs', 'http'), data: '' };

  const forward = (atDataNode: boolean) => (request: http.IncomingMessage, response: http.ServerResponse) => {
    const url = new URL((atDataNode ? origins.data : origins.name) + request.url);
    const seen = { op: url.searchParams.get('op') ?? '', atDataNode, url };
    traffic.requests.push(seen);
    const fault = faultFor(seen);
    if (typeof fault === 'number') {
      traffic.faults++;
      return void response.writeHead(fault, { connection: 'close' }).end(`<p>cannot serve ${request.url}</p>`);
    }
    const upstream = http.request(url, { method: request.method, headers: request.headers, agent: false });
    const cut = () => {
      traffic.faults++;
      upstream.destroy();
      request.socket.destroy();
    };
    let left = typeof fault === 'object' ? fault.cutAfter : Infinity;
    const count = (chunk: Buffer) => {
      traffic.bytes += chunk.length;
      if (left >= 0 && left < chunk.length) cut();
      left -= chunk.length;
    };
    response.on('close', () => upstream.destroy());
    request.on('data', count).pipe(upstream);
    upstream.on('error', () => request.socket.destroy());
    upstream.on('response', async (reply) => {
      if (fault === 'lose-reply') return cut();
      const { connection: _, 'content-length': __, ...headers } = reply.headers;
      response.writeHead(reply.statusCode ?? 502, headers);
      reply.on('error', () => request.socket.destroy());
      if (atDataNode) return void reply.on('data', count).pipe(response);
      const body = await text(reply).catch(() => '');
      traffic.bytes += body.length;
      origins.data = /"Location":"(http:\/\/[^/]+)/.exec(body)?.[1] ?? origins.data;
      response.end(body.replace(/(?<="Location":")http:\/\/[^/]+/, dataNode.address));
    });
  };

  const dataNode = await listen(forward(true));
  const { address, port } = await listen(forward(false));
  return { address, port, webhdfs: address.replace('http', 'webhdfs'), traffic };
}
