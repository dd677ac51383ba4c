import { parentPort } from 'node:worker_threads';
import { type ReadTask, readSmallFiles } from './pack-read.js';

parentPort?.on('message', (task: ReadTask) => parentPort?.postMessage(readSmallFiles(task)));
