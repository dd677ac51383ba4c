package oracle;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.util.ReflectionUtils;

/** Writables to and from their serialized bytes. */
public final class Writables {
  private Writables() {}

  static Writable create(Class<?> type) {
    return ReflectionUtils.newInstance(type.asSubclass(Writable.class), Local.conf());
  }

  public static byte[] serialize(Writable value) throws IOException {
    DataOutputBuffer out = new DataOutputBuffer();
    value.write(out);
    return bytes(out);
  }

  static Writable deserialize(byte[] bytes, Writable into) throws IOException {
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
    into.readFields(in);
    if (in.available() > 0) {
      throw new IOException(into.getClass().getName() + " left " + in.available() + " bytes unread");
    }
    return into;
  }

  /** The sign that the class's raw comparator gives. */
  static int compare(Class<?> type, byte[] a, byte[] b) {
    WritableComparator comparator = WritableComparator.get(type.asSubclass(WritableComparable.class));
    return Integer.signum(comparator.compare(a, 0, a.length, b, 0, b.length));
  }

  static byte[] bytes(DataOutputBuffer buffer) {
    return Arrays.copyOf(buffer.getData(), buffer.getLength());
  }
}
