import { on } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { type MessagePort, workerData } from 'node:worker_threads';
import { ByteWriter } from '../../bytes/byte-writer.js';
import { codecs } from '../builtin.js';
import { loadTransform, runTask } from '../task.js';
import type { TaskMessage } from './threads.js';

async function serve(port: MessagePort): Promise<void> {
  const own = new ByteWriter();
  port.postMessage('ready');
  for await (const [message] of on(port, 'message')) {
    const { codec: name, settings, input, room } = message as TaskMessage;
    const codec = codecs[name];
    // The libraries read shared memory slowly, or not at all.
    own.length = 0;
    own.writeBytes(input.bytes);
    const keep = (bytes: Uint8Array) => {
      if (!room || bytes.length > room.length) return new Uint8Array(bytes);
      room.set(bytes);
      return room.subarray(0, bytes.length);
    };
    const transform = await loadTransform(codec, settings);
    const result = runTask(codec, transform, settings, { ...input, bytes: own.written() }, keep);
    const buffers = [result.column.bytes.buffer, result.column.bounds.buffer];
    port.postMessage(
      result,
      buffers.filter((buffer) => buffer instanceof ArrayBuffer),
    );
    promptCollection();
    // A steady supply of messages would keep the event loop, which frees LZ4's buffers, from turning.
    await setImmediate();
  }
}

/** The libraries' buffers are freed only by a collection, and a task alone makes too few objects to cause one. */
function promptCollection(): unknown {
  return new Array(2 ** 14).fill(0);
}

void serve(workerData);
