import { type Remote, wrap } from 'comlink';
import { messageOf } from './model.js';
import { byId, download, say, visible } from './page/dom.js';
import { FileView } from './page/file-view.js';
import type { Session } from './worker/session.js';

interface Choice {
  name: string;
  source: Blob | string;
}

const chooser = byId<HTMLSelectElement>('files');
const picker = byId<HTMLInputElement>('picker');
let current = new AbortController();
/** Loads while the user chooses the first file. */
let spare: ReturnType<typeof startWorker> | undefined = startWorker();

function startWorker(): { worker: Worker; session: Remote<Session> } {
  const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
  worker.onerror = () => fail('The viewer', 'its worker could not start; serve this folder over HTTP and reload');
  return { worker, session: wrap<Session>(worker) };
}

function setState(state: 'empty' | 'loading' | 'error' | 'open'): void {
  document.body.dataset.state = state;
}

function fail(name: string, reason: string): void {
  byId('error-title').textContent = `${visible(name)} could not be opened`;
  byId('error-reason').textContent = `${reason.charAt(0).toUpperCase()}${reason.slice(1)}.`;
  setState('error');
}

async function open({ name, source }: Choice): Promise<void> {
  current.abort();
  current = new AbortController();
  const { signal } = current;
  // Each file has a worker of its own, so leaving it ends all its work and frees all its memory.
  const { worker, session } = spare ?? startWorker();
  spare = undefined;
  signal.addEventListener('abort', () => worker.terminate());
  document.title = `${name} · SequenceFile viewer`;
  byId('loading-name').textContent = byId('file-name').textContent = visible(name);
  say('');
  setState('loading');
  try {
    const file = await session.open(source);
    setState('open');
    new FileView(session, file, name.replace(/^.*[\\/]/, ''), signal);
  } catch (error) {
    fail(name, messageOf(error));
  }
}

function offer(choices: Choice[], isSample = false): void {
  if (choices.length === 0) return;
  chooser.replaceChildren(...choices.map(({ name }) => new Option(visible(name))));
  chooser.hidden = choices.length === 1;
  byId('file-name').hidden = !chooser.hidden;
  byId('save-sample').hidden = !isSample;
  chooser.onchange = () => open(choices[chooser.selectedIndex]);
  void open(choices[0]);
}

function offerFiles(files: FileList | null | undefined): void {
  const all = [...(files ?? [])].sort((a, b) => a.name.localeCompare(b.name));
  // A job's output comes with _SUCCESS and checksum files.
  const data = all.filter(({ name }) => !/^[._]/.test(name));
  offer((data.length > 0 ? data : all).map((file) => ({ name: file.name, source: file })));
}

/** `seqfile view` puts the key to its files after the #. */
async function offerServed(key: string): Promise<void> {
  setState('loading');
  const base = new URL(`files/${key}/`, location.href);
  const response = await fetch(base).catch(() => undefined);
  if (!response?.ok) return fail('The path', 'the command that served it has ended; run `seqfile view` again');
  const names: string[] = await response.json();
  if (names.length === 0) return fail('The path', 'it holds no data files');
  offer(names.map((name, index) => ({ name, source: new URL(String(index), base).href })));
}

for (const trigger of document.querySelectorAll<HTMLElement>('[data-pick]')) trigger.onclick = () => picker.click();
picker.onchange = () => {
  offerFiles(picker.files);
  picker.value = '';
};
byId('sample').onclick = async () => {
  byId('loading-name').textContent = 'a sample';
  setState('loading');
  spare ??= startWorker();
  const file = await spare.session.sample();
  byId('save-sample').onclick = () => download(file, file.name);
  offer([{ name: file.name, source: file }], true);
};
for (const type of ['dragover', 'dragleave', 'drop'] as const) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    document.body.classList.toggle('dragging', type === 'dragover');
    if (type === 'drop') offerFiles(event.dataTransfer.files);
  });
}
addEventListener('keydown', (event) => {
  if (event.key !== '/' || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  byId('query').focus();
});
if (/^#[\w-]+$/.test(location.hash)) void offerServed(location.hash.slice(1));
