/** Closes a writer or an exporter if `fill` succeeds, and discards its output otherwise. */
export async function closeOrAbort<W extends { close(): Promise<void>; abort(reason?: unknown): Promise<void> }>(
  writer: W,
  fill: (writer: W) => unknown,
): Promise<void> {
  try {
    await fill(writer);
  } catch (error) {
    await writer.abort(error);
    throw error;
  }
  await writer.close();
}
