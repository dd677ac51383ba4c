import { on } from 'node:events';
import { type MessagePort, workerData } from 'node:worker_threads';
import { codecs } from '../builtin.js';
import { loadTransform, runTask } from '../task.js';
import type { TaskMessage } from './threads.js';

async function serve(port: MessagePort): Promise<void> {
  port.postMessage('ready');
  for await (const [message] of on(port, 'message')) {
    const { codec: name, settings, input } = message as TaskMessage;
    const codec = codecs[name];
    const result = runTask(codec, await loadTransform(codec, settings), settings, input);
    port.postMessage(result, [result.column.bytes.buffer, result.column.bounds.buffer] as ArrayBuffer[]);
  }
}

void serve(workerData);
