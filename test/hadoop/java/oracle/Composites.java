package oracle;

import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.lib.join.TupleWritable;

/** Composite values of one kind, built and serialized by Hadoop, in hex. composites.test.ts lists the same values. */
final class Composites implements Command {
  private String kind;

  public static final class Ints extends ArrayWritable {
    public Ints() {
      super(IntWritable.class);
    }
  }

  public static final class Grid extends TwoDArrayWritable {
    public Grid() {
      super(IntWritable.class);
    }
  }

  public static final class Either extends GenericWritable {
    @Override
    @SuppressWarnings("unchecked")
    protected Class<? extends Writable>[] getTypes() {
      return new Class[] {Text.class, IntWritable.class};
    }
  }

  @Override
  public Object run() throws Exception {
    List<String> serialized = new ArrayList<>();
    for (Writable value : values()) serialized.add(HexFormat.of().formatHex(Writables.serialize(value)));
    return serialized;
  }

  private List<Writable> values() throws Exception {
    Text a = new Text("a");
    IntWritable one = new IntWritable(1);
    return switch (kind) {
      case "map" -> List.of(
          new MapWritable(),
          fill(new MapWritable(), a, new DoubleWritable(-0.0)),
          fill(new MapWritable(), one, fill(new MapWritable(), a, new LongWritable(Long.MIN_VALUE))));
      case "sorted" -> List.of(fill(new SortedMapWritable<Text>(), new Text("\ud83d\ude00"), one, new Text("\uffff"), a));
      case "array" -> List.of(ints(), ints(one, one));
      case "grid" -> {
        Grid grid = new Grid();
        grid.set(new Writable[][] {{one, one}, {}, {one}});
        yield List.of(grid);
      }
      case "generic" -> List.of(either(a), either(one));
      case "primitive" -> List.<Object>of(
              new boolean[] {true}, new char[] {'x'}, new byte[] {-1}, new short[] {-2}, new int[] {},
              new long[] {Long.MAX_VALUE}, new float[] {1.5f}, new double[] {Double.NaN})
          .stream().<Writable>map(ArrayPrimitiveWritable::new).toList();
      case "object" -> List.of(
          new ObjectWritable("s"),
          new ObjectWritable(long.class, 5L),
          new ObjectWritable(char.class, 'x'),
          new ObjectWritable(float.class, 1.5f),
          new ObjectWritable(String.class, null),
          new ObjectWritable(TimeUnit.class, TimeUnit.DAYS),
          new ObjectWritable(a),
          new ObjectWritable(NullWritable.get()),
          new ObjectWritable(Writable.class, one));
      case "objectArray" -> List.of(
          new ObjectWritable(new int[] {1, 2}),
          new ObjectWritable(new byte[] {-1}),
          new ObjectWritable(new String[] {"s", null}),
          new ObjectWritable(new Text[] {a}),
          new ObjectWritable(new long[][] {{5}}));
      case "enumSet" -> List.of(
          new EnumSetWritable<>(EnumSet.of(TimeUnit.SECONDS, TimeUnit.DAYS)),
          new EnumSetWritable<>(EnumSet.noneOf(TimeUnit.class), TimeUnit.class),
          new EnumSetWritable<>(null, TimeUnit.class));
      // Hadoop can't read its own tuple of over 64 slots unless one of the last few is filled.
      case "tuple" -> List.of(tuple(0), tuple(3, 0, 2), tuple(64, 63), tuple(90, 1, 64, 73, 89));
      case "sqoop" -> List.of(
          SqoopRow.of(),
          SqoopRow.of(-7, Long.MAX_VALUE, "\u00e9", 0.1, true, new BigDecimal("-1.50"),
              new BigDecimal("123456789012345678901234567890.123"), new Date(86_400_000),
              Timestamp.from(Instant.parse("1969-12-31T23:59:58.123456789Z")), new BytesWritable(new byte[] {0, -1})));
      default -> throw new IllegalArgumentException("Unknown kind " + kind);
    };
  }

  @SuppressWarnings("unchecked")
  private static Writable fill(AbstractMapWritable map, Writable... pairs) {
    for (int i = 0; i < pairs.length; i += 2) ((Map<Writable, Writable>) map).put(pairs[i], pairs[i + 1]);
    return map;
  }

  private static Writable ints(Writable... values) {
    Ints array = new Ints();
    array.set(values);
    return array;
  }

  private static Writable either(Writable value) {
    Either either = new Either();
    either.set(value);
    return either;
  }

  private static Writable tuple(int size, int... filled) throws ReflectiveOperationException {
    Writable[] slots = new Writable[size];
    Arrays.setAll(slots, IntWritable::new);
    TupleWritable tuple = new TupleWritable(slots);
    // Only Hadoop's joins may fill a slot.
    Method setWritten = TupleWritable.class.getDeclaredMethod("setWritten", int.class);
    setWritten.setAccessible(true);
    for (int slot : filled) setWritten.invoke(tuple, slot);
    return tuple;
  }
}
