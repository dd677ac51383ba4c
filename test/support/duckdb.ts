import { DuckDBInstance } from '@duckdb/node-api';

/** The rows of a query, each value as JSON holds it: a BIGINT is a string. */
export async function query(sql: string, ...parameters: string[]): Promise<Record<string, unknown>[]> {
  const instance = await DuckDBInstance.create(':memory:', { autoinstall_known_extensions: 'false' });
  const connection = await instance.connect();
  try {
    return (await connection.runAndReadAll(sql, parameters)).getRowObjectsJson();
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}
