import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { startSeqfile } from '../../support/seqfile.js';
import { launchChromium } from './chromium.js';

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' };

/** Returns a function that opens a page. Its test fails if the page throws or breaks its policy. */
export function useBrowser(): (url: string) => Promise<Page> {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());
  return async (url) => {
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
    const faults: string[] = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}

/** A plain web server for one test, which knows nothing of ranges. `served` lists the paths that were asked for. */
export async function serveFolder(folder: string): Promise<{ url: string; served: string[] }> {
  const served: string[] = [];
  const server = createServer(({ url = '' }, response) => {
    const path = join(folder, url === '/' ? 'index.html' : url);
    if (!existsSync(path)) return void response.writeHead(404).end();
    served.push(url);
    response
      .writeHead(200, { 'content-type': TYPES[extname(path)] ?? 'application/octet-stream' })
      .end(readFileSync(path));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`, served };
}

/** Runs `seqfile view` for one test, and gives the address that it prints. */
export async function startView(paths: string[], cwd?: string): Promise<string> {
  const { child } = startSeqfile(['view', '--no-open', ...paths], { cwd });
  onTestFinished(() => void child.kill());
  return String((await once(child.stdout, 'data'))[0]).trim();
}
