// Keeps a cluster running and prints its exports. With those set, `npm run test:cluster` uses it and starts sooner.
import { sharingVariables, startHadoop } from './hadoop.js';

const hadoop = await startHadoop({ yarn: true });
for (const [name, value] of Object.entries(sharingVariables(hadoop))) console.log(`export ${name}='${value}'`);
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, hadoop.stop);
