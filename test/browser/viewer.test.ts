import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import {
  BytesWritable,
  decodeSequenceFile,
  encodeSequenceFile,
  IntWritable,
  named,
  Text,
  TextAsBytes,
} from 'hadoop-seqfile';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { outputOf, ROOT } from '../support/process.js';
import { seqfile } from '../support/seqfile.js';
import { tempDir } from '../support/temp.js';
import { serveFolder, startView, useBrowser } from './support/suite.js';

const open = useBrowser();
const corpus = (path: string) => join(ROOT, '../shared/corpus', path);
const eventually = <T>(read: () => Promise<T>) => expect.poll(read, { timeout: 20_000 });
const shown = (page: Page, selector: string) => eventually(() => page.locator(selector).innerText());
const cells = (page: Page) =>
  page.$$eval('#rows .row', (rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent)));

/** The static viewer on a plain server, with a file dropped on it. */
async function drop(file: string | Uint8Array, name = typeof file === 'string' ? basename(file) : 'made.seq') {
  const { url, served } = await serveFolder(join(ROOT, 'dist/site'));
  const page = await open(url);
  const base64 = Buffer.from(typeof file === 'string' ? readFileSync(file) : file).toString('base64');
  await page.evaluate(
    ([base64, name]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name));
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
    },
    [base64, name],
  );
  return Object.assign(page, { served });
}

async function downloaded(page: Page, selector: string): Promise<Buffer> {
  const [download] = await Promise.all([page.waitForEvent('download'), page.click(selector)]);
  return readFileSync(await download.path());
}

test.each([
  ['blocks', 'jacobstanley+hadoop-formats/long-double.seq'],
  ['records', 'faustineinsun+MahoutHadoopUseCase/itemIDIndex-part-r-00000'],
])('scrolls and jumps through %s, with every row in its place', async (_name, path) => {
  const records = await decodeSequenceFile(corpus(path));
  const page = await drop(corpus(path));
  await shown(page, '#facts').toContain(records.length.toLocaleString('en'));
  const numbers = async () => {
    const rows = await cells(page);
    const first = Number(rows[0][0].replaceAll(',', ''));
    expect(rows.map(([number, key]) => [number, key])).toEqual(
      records
        .slice(first - 1, first - 1 + rows.length)
        .map(({ key }, i) => [(first + i).toLocaleString('en'), String(key)]),
    );
    return { first, last: first + rows.length - 1 };
  };
  const scroll = (pixels: number) => page.$eval('#rows', (rows, by) => rows.scrollBy(0, by), pixels).then(numbers);

  await eventually(async () => (await scroll(3000)).first).toBeGreaterThan(700);
  expect((await cells(page)).length).toBeLessThanOrEqual(600);
  await page.click('#map', { position: { x: 700, y: 20 } });
  await eventually(async () => (await numbers()).first).toBeGreaterThan(records.length / 2);
  const { first } = await numbers();
  await eventually(async () => (await scroll(-3000)).last).toBeLessThan(first);

  await page.press('#rows', 'End');
  await shown(page, '#detail-title').toBe(`Record ${records.length.toLocaleString('en')}`);
  await page.fill('#record-number', '4321');
  await page.press('#record-number', 'Enter');
  await shown(page, '#detail-key').toBe(String(records[4320].key));
  await page.press('#rows', 'ArrowDown');
  await shown(page, '#detail-key').toBe(String(records[4321].key));
  expect(page.served.filter((url) => !/^\/$|\.(js|css|svg)$/.test(url))).toEqual([]);
});

test('searches, shows Hive columns, and exports what the command does', async () => {
  const path = corpus('cloudera+hive/kv1.seq');
  const page = await drop(path);
  await shown(page, '#detail-body').toMatch(/1\s+238\s+2\s+val_238/);
  await page.keyboard.press('/');
  await page.keyboard.type('VAL_23\n');
  const expected = (await decodeSequenceFile(path)).flatMap(({ value }, i) =>
    String(value).includes('val_23') ? [String(i + 1)] : [],
  );
  await shown(page, '#status').toContain(`${expected.length} matches in the whole file`);
  expect((await cells(page)).map(([number]) => number)).toEqual(expected);
  await page.click('#rows .row >> nth=3');
  await page.keyboard.press('Enter');
  await eventually(async () => (await cells(page)).map(([number]) => number)).toContain(
    String(Number(expected[3]) + 1),
  );
  for (const format of ['jsonl', 'csv']) {
    expect(String(await downloaded(page, `#export-${format}`))).toBe(
      await outputOf(seqfile(['cat', path, '--format', format])),
    );
  }
});

test('a search shows its progress and can be cancelled', async () => {
  const cwd = tempDir();
  await outputOf(seqfile('generate -o big.seq --key double --value double --records 20000000 --size 300M', { cwd }));
  const page = await open(await startView(['big.seq'], cwd));
  await shown(page, '#facts').toContain('not counted');
  await page.fill('#query', 'absent');
  await page.press('#query', 'Enter');
  await eventually(() => page.$eval('#progress', (bar: HTMLProgressElement) => bar.value)).toBeGreaterThan(0);
  await page.click('#cancel');
  await shown(page, '#status').toContain('before the search stopped');
});

test('guesses the layout of an unknown class, and applies one as it is typed', async () => {
  const page = await drop(corpus('apache+hama/MatrixA.seq'));
  await shown(page, '#value-suggestions').toMatch(/unknown.*array\(double\)/s);
  await page.locator('#value-type').pressSequentially('array(dou');
  await shown(page, '#value-problem').toContain('expected a comma or )');
  await page.locator('#value-type').pressSequentially('ble)');
  const expected = await outputOf(seqfile(['cat', corpus('apache+hama/MatrixA.seq'), '--value', 'array(double)']));
  await eventually(async () => (await cells(page)).map(([, key, value]) => `${key}\t${value}\n`).join('')).toBe(
    expected,
  );
  await page.fill('#value-type', 'struct(a:int)');
  await shown(page, '#detail-error').toContain('left over');
});

test('shows an image, and downloads its bytes', async () => {
  const path = corpus('openimaj+openimaj/images.seq');
  const page = await drop(path);
  await eventually(() =>
    page.locator('#detail-body img').evaluate((image: HTMLImageElement) => image.naturalWidth),
  ).toBe(640);
  const [{ value }] = await decodeSequenceFile(path, { value: BytesWritable });
  expect((await downloaded(page, '#download-value')).equals(value)).toBe(true);
  await page.click('role=tab[name="Hex"]');
  await shown(page, '#detail-body').toMatch(/^0000 {2}ff d8 ff/);
});

test('a damaged file shows its intact records and marks the damage', async () => {
  const page = await drop(corpus('apache+impala/bad_seq_snap/bad_file'));
  await shown(page, '#status').toContain('damaged in 1 place');
  await page.press('#rows', 'End');
  await shown(page, '#detail-title').toBe('Record 9,434');
  await shown(page, '.row.damage').toContain('bytes 899,494');
  const [red, green] = await page.$eval('#map-canvas', (canvas: HTMLCanvasElement) => [
    ...canvas.getContext('2d').getImageData(canvas.width - 9, 9, 1, 1).data,
  ]);
  expect(red).toBeGreaterThan(green + 100);
});

test('markup stays text, wherever the file has it', async () => {
  const markup = '<img src=x onerror="document.title=1"><script>document.title=1</script>';
  const records = [
    { key: markup, value: JSON.stringify({ [markup]: markup }) },
    { key: '', value: `<svg xmlns="http://www.w3.org/2000/svg">${markup}</svg>` },
  ];
  const page = await drop(
    await encodeSequenceFile(records, { key: named(markup, Text), value: Text, metadata: { [markup]: markup } }),
    markup,
  );
  for (const selector of ['#file-name', '#key-class', '#metadata', '#rows', '#detail-key', '#detail-body'])
    await shown(page, selector).toContain('<script>document.title=1</script>');
  await page.press('#rows', 'ArrowDown');
  await shown(page, '#detail-body').toContain('<svg');
  expect(await page.locator('main img, main svg, body script').count()).toBe(0);
  expect(await page.getAttribute('meta[http-equiv]', 'content')).toMatch(
    /^default-src 'none'; script-src 'self' 'wasm-unsafe-eval';(?!.*unsafe)/,
  );
});

test('reads text in a chosen encoding', async () => {
  const page = await drop(
    await encodeSequenceFile([{ key: 1, value: Uint8Array.of(0xd6, 0xd0, 0xce, 0xc4) }], {
      key: IntWritable,
      value: TextAsBytes,
    }),
  );
  await shown(page, '#rows').toContain('\ufffd');
  await page.selectOption('#encoding', 'gb18030');
  await shown(page, '#rows').toContain('中文');
});

test('says what is wrong with another kind of file, then makes a sample', async () => {
  const page = await drop(corpus('apache+impala/oldrcfile.rc'));
  await shown(page, '#error-reason').toContain('Hive RCFile');
  await page.click('#sample');
  await shown(page, '#facts').toContain('20,000');
  expect(await decodeSequenceFile(await downloaded(page, '#save-sample'))).toHaveLength(20_000);
});

test('says so when a file has no records', async () => {
  await shown(await drop(corpus('twitter+scalding/part-00000')), '#no-rows').toBe('This file has no records.');
});

test('follows the light or dark setting, in the file map too', async () => {
  const page = await drop(corpus('jacobstanley+hadoop-formats/long-double.seq'));
  await shown(page, '#facts').toContain('100,000');
  const look = () =>
    page.$eval('#map-canvas', (canvas: HTMLCanvasElement) => {
      const { backgroundColor, color } = getComputedStyle(document.body);
      const [paper, ink] = [backgroundColor, color].map((rgb) => Number(/\d+/.exec(rgb)[0]));
      return { contrast: paper - ink, map: canvas.toDataURL() };
    });
  await page.emulateMedia({ colorScheme: 'light' });
  const light = await look();
  expect(light.contrast).toBeGreaterThan(180);
  await page.emulateMedia({ colorScheme: 'dark' });
  expect((await look()).contrast).toBeLessThan(-180);
  await eventually(async () => (await look()).map === light.map).toBe(false);
  await page.emulateMedia({ colorScheme: 'light' });
  await eventually(async () => (await look()).map === light.map).toBe(true);
});

test('the first rows do not take the focus from someone who has begun to type', async () => {
  const page = await drop(corpus('cloudera+hive/kv1.seq'));
  await eventually(() => page.evaluate(() => document.activeElement.id)).toBe('rows');
  await page.evaluate(() => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector('#no-rows').textContent.startsWith('Reading')) return;
      observer.disconnect();
      document.querySelector<HTMLElement>('#query').focus();
    });
    observer.observe(document.body, { subtree: true, childList: true });
    document.querySelector<HTMLElement>('#sample').click();
  });
  await shown(page, '#facts').toContain('20,000');
  expect(await page.evaluate(() => document.activeElement.id)).toBe('query');
});
