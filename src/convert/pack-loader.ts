// The portable half of `#pack`: outside Node there are no directories.

import { SequenceFileError } from '../errors.js';

function unsupported(): Promise<never> {
  return Promise.reject(new SequenceFileError('UNSUPPORTED', 'directories can be packed and unpacked only in Node'));
}

export { unsupported as loadPack, unsupported as loadUnpack };
