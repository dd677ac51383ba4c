// The portable half of `#spill`: outside Node there is no disk to spill to.

import { memoryStore, type SpillStore } from './store.js';

export function withSpillStore<T>(_parent: string | undefined, work: (store: SpillStore) => Promise<T>): Promise<T> {
  return work(memoryStore());
}
