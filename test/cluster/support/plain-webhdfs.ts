import { once } from 'node:events';
import { request } from 'node:http';
import { userInfo } from 'node:os';
import { sharedHadoop } from './hadoop.js';

// Sets up and inspects the shared cluster without the code under test, and without a JVM for each file.

async function call(path: string, op: string, init?: RequestInit): Promise<Response> {
  const address = sharedHadoop().webhdfs.replace('webhdfs', 'http');
  const name = path.split('/').map(encodeURIComponent).join('/');
  const response = await fetch(`${address}/webhdfs/v1${name}?op=${op}&user.name=${userInfo().username}`, init);
  if (!response.ok) throw new Error(`${op} ${path}: ${await response.text()}`);
  return response;
}

/** Writes a file and gives its hdfs:// URL. */
export async function put(path: string, content: string | Uint8Array): Promise<string> {
  const { Location } = await (await call(path, 'CREATE&noredirect=true', { method: 'PUT' })).json();
  // A DataNode sends "100 Continue" unasked, which fetch takes for an error.
  const [response] = await once(request(Location, { method: 'PUT' }).end(content), 'response');
  if (response.resume().statusCode !== 201) throw new Error(`CREATE ${path}: status ${response.statusCode}`);
  return sharedHadoop().hdfs + path;
}

export async function get(path: string): Promise<Buffer> {
  return Buffer.from(await (await call(path, 'OPEN')).arrayBuffer());
}

/** The names in a directory, hidden ones too. */
export async function list(path: string): Promise<string[]> {
  const { FileStatuses } = await (await call(path, 'LISTSTATUS')).json();
  return FileStatuses.FileStatus.map(({ pathSuffix }: { pathSuffix: string }) => pathSuffix);
}
