import { locatePath } from './locate.js';
import type { StorageOptions } from './types.js';

/** Every range of a file that fails its `.crc` side file. There are none without one, or if the file is not local. */
export async function checksumFaults(
  location: string | URL,
  options: StorageOptions = {},
): Promise<{ start: number; end: number }[]> {
  if (options.checksums === false) return [];
  const { fileSystem, path } = await locatePath(location, options);
  return (await fileSystem.checksumFaults?.(path)) ?? [];
}
