package oracle;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Date;
import java.sql.Timestamp;
import java.util.Arrays;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;

/** A row with the layout of the classes that Sqoop generates. */
public final class SqoopRow implements Writable {
  private enum Column { INT, LONG, TEXT, DOUBLE, BOOLEAN, SMALL_DECIMAL, HUGE_DECIMAL, DATE, TIMESTAMP, BINARY }

  private final Object[] cells = new Object[Column.values().length];

  static SqoopRow of(Object... cells) {
    SqoopRow row = new SqoopRow();
    System.arraycopy(cells, 0, row.cells, 0, cells.length);
    return row;
  }

  @Override
  public void write(DataOutput out) throws IOException {
    for (Column column : Column.values()) {
      Object cell = cells[column.ordinal()];
      out.writeBoolean(cell == null);
      if (cell == null) continue;
      switch (column) {
        case INT -> out.writeInt((Integer) cell);
        case LONG -> out.writeLong((Long) cell);
        case TEXT -> Text.writeString(out, (String) cell);
        case DOUBLE -> out.writeDouble((Double) cell);
        case BOOLEAN -> out.writeBoolean((Boolean) cell);
        case SMALL_DECIMAL, HUGE_DECIMAL -> writeDecimal(out, (BigDecimal) cell);
        case DATE -> out.writeLong(((Date) cell).getTime());
        case TIMESTAMP -> {
          out.writeLong(((Timestamp) cell).getTime());
          out.writeInt(((Timestamp) cell).getNanos());
        }
        case BINARY -> ((BytesWritable) cell).write(out);
      }
    }
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    for (Column column : Column.values()) cells[column.ordinal()] = in.readBoolean() ? null : read(column, in);
  }

  private static Object read(Column column, DataInput in) throws IOException {
    return switch (column) {
      case INT -> in.readInt();
      case LONG -> in.readLong();
      case TEXT -> Text.readString(in);
      case DOUBLE -> in.readDouble();
      case BOOLEAN -> in.readBoolean();
      case SMALL_DECIMAL, HUGE_DECIMAL -> {
        int scale = in.readInt();
        yield new BigDecimal(
            in.readBoolean() ? BigInteger.valueOf(in.readLong()) : new BigInteger(Text.readString(in)), scale);
      }
      case DATE -> new Date(in.readLong());
      case TIMESTAMP -> {
        Timestamp time = new Timestamp(in.readLong());
        time.setNanos(in.readInt());
        yield time;
      }
      case BINARY -> {
        BytesWritable bytes = new BytesWritable();
        bytes.readFields(in);
        yield bytes;
      }
    };
  }

  private static void writeDecimal(DataOutput out, BigDecimal decimal) throws IOException {
    BigInteger unscaled = decimal.unscaledValue();
    boolean small = unscaled.compareTo(BigInteger.valueOf(Long.MIN_VALUE)) > 0
        && unscaled.compareTo(BigInteger.valueOf(Long.MAX_VALUE)) < 0;
    out.writeInt(decimal.scale());
    out.writeBoolean(small);
    if (small) out.writeLong(unscaled.longValue());
    else Text.writeString(out, unscaled.toString());
  }

  @Override
  public String toString() {
    return Arrays.toString(cells);
  }
}
