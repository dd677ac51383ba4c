package oracle;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Writes records as i32 key length, key, i32 value length, value: the side file, and the input of the digest. */
public final class RecordSink implements Closeable {
  private final DataOutputStream out;

  public RecordSink(OutputStream out) {
    this.out = new DataOutputStream(new BufferedOutputStream(out));
  }

  public void add(byte[] key, byte[] value) throws IOException {
    out.writeInt(key.length);
    out.write(key);
    out.writeInt(value.length);
    out.write(value);
  }

  @Override
  public void close() throws IOException {
    out.close();
  }
}
