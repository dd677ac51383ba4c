import { createRequire } from 'node:module';
import { join } from 'node:path';
import { locate, SequenceFileError } from '../../../errors.js';

interface Kerberos {
  GSS_MECH_OID_SPNEGO: number;
  initializeClient(service: string, options: { mechOID: number }): Promise<{ step(input: string): Promise<string> }>;
}

/** An `Authorization` header for one request to `host`, from the user's Kerberos ticket. */
export async function negotiate(host: string): Promise<string> {
  const kerberos = loadKerberos();
  try {
    const service = `HTTP${process.platform === 'win32' ? '/' : '@'}${host}`;
    const client = await kerberos.initializeClient(service, { mechOID: kerberos.GSS_MECH_OID_SPNEGO });
    return `Negotiate ${await client.step('')}`;
  } catch (error) {
    throw locate(error, 'IO_ERROR', { subject: `cannot get a Kerberos ticket for HTTP/${host}; run kinit` });
  }
}

function loadKerberos(): Kerberos {
  let cause: unknown;
  // A command that is installed globally also looks in the user's project.
  for (const base of [import.meta.url, join(process.cwd(), 'index.js')]) {
    try {
      return createRequire(base)('kerberos');
    } catch (error) {
      cause ??= error;
    }
  }
  const reason = 'the cluster asks for Kerberos; run `npm install kerberos` and kinit, or supply a delegation token';
  throw new SequenceFileError('UNSUPPORTED', reason, { cause });
}
