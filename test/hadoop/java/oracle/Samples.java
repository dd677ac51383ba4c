package oracle;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.ByteWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.MD5Hash;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.ShortWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.VIntWritable;
import org.apache.hadoop.io.VLongWritable;
import org.apache.hadoop.io.Writable;

/** Edge values of each scalar Writable, built in Java and sorted by the raw comparator. */
@SuppressWarnings("deprecation")
final class Samples implements Command {
  private static final HexFormat HEX = HexFormat.of();

  private static final List<Integer> INTS = List.of(Integer.MIN_VALUE, -16777217, -16777216, -65537, -65536, -257,
      -256, -129, -128, -113, -112, -1, 0, 1, 127, 128, 255, 256, 65535, 65536, 16777215, 16777216, Integer.MAX_VALUE);

  // Only values that every JDK prints alike: before version 19 some got a needless digit.
  private static final List<Float> FLOATS = List.of(Float.NEGATIVE_INFINITY, -Float.MAX_VALUE, -1e7f, -1.5f,
      -Float.MIN_VALUE, -0f, 0f, Float.MIN_VALUE, 1e-10f, 9.9e-4f, 0.001f, 0.1f, 1f / 3, 1f, 1.1f, 100f, 123456.79f,
      9999999f, 1e7f, 16777216f, 1.5e20f, Float.MAX_VALUE, Float.POSITIVE_INFINITY, Float.NaN);
  private static final List<Double> DOUBLES = List.of(Double.NEGATIVE_INFINITY, -Double.MAX_VALUE, -1e7, -1.5,
      -Double.MIN_VALUE, -0d, 0d, Double.MIN_VALUE, Double.MIN_NORMAL, 1e-7, 9.9e-4, 0.001, 0.1, 0.1 + 0.2, 1d / 3, 1d,
      1.1, Math.PI, 100d, 9999999d, 1e7, 12345678.9, 0x1p53, 1e21, 1e100, Double.MAX_VALUE, Double.POSITIVE_INFINITY,
      Double.NaN);

  private static final List<String> STRINGS = List.of("", "\0", "a\0b", " ", "A", "a", "ab", "b", "hello",
      "tab\tand\nnewline", "x".repeat(127), "x".repeat(128), "x".repeat(256), "\u007f", "\u0080", "\u00e9", "\u07ff",
      "\u0800", "\u65e5\u672c\u8a9e", "\ud7ff", "\ue000", "\ufeffbom", "\uff5e", "\ufffd", "\uffff",
      Character.toString(0x10000), Character.toString(0x1f600), "a" + Character.toString(0x1f600) + "b",
      Character.toString(0x10ffff));

  private record Sample(Object value, String hex, String text, int hash) {}

  private final transient Map<String, List<Sample>> byClass = new LinkedHashMap<>();

  @Override
  public Object run() throws IOException {
    add(List.of(NullWritable.get()), value -> value, value -> null);
    add(List.of(false, true), BooleanWritable::new, value -> value);
    add(List.of(-128, -1, 0, 1, 127), value -> new ByteWritable(value.byteValue()), value -> value);
    add(List.of(-32768, -256, -1, 0, 1, 255, 256, 32767), value -> new ShortWritable(value.shortValue()), v -> v);
    add(INTS, IntWritable::new, value -> value);
    add(longs(), LongWritable::new, String::valueOf);
    add(INTS, VIntWritable::new, value -> value);
    add(longs(), VLongWritable::new, String::valueOf);
    add(FLOATS, FloatWritable::new, value -> Double.toString(value));
    add(DOUBLES, DoubleWritable::new, value -> Double.toString(value));
    add(STRINGS, Text::new, value -> value);
    add(STRINGS, org.apache.hadoop.io.UTF8::new, value -> value);
    add(List.of("", "00", "0000", "00ff10", "01", "68656c6c6f", "7f", "80", "ab".repeat(256), "ff", "ff00"),
        hex -> new BytesWritable(HEX.parseHex(hex)), hex -> hex);
    add(List.of("00".repeat(16), "00".repeat(15) + "01", "0123456789abcdef".repeat(2), "7f" + "ff".repeat(15),
        "80" + "00".repeat(15), "ff".repeat(16)), hex -> new MD5Hash(HEX.parseHex(hex)), hex -> hex);
    return byClass;
  }

  /** Both sides of each step in a VLong's length, and of the range that a JavaScript number holds exactly. */
  private static List<Long> longs() {
    List<Long> longs = new ArrayList<>(List.of(Long.MIN_VALUE, Long.MAX_VALUE, (1L << 53) + 1, 1 - (1L << 53)));
    for (int value : INTS) longs.add((long) value);
    for (int bits : List.of(32, 40, 48, 53, 56)) {
      long step = 1L << bits;
      longs.addAll(List.of(-step - 1, -step, step - 1, step));
    }
    longs.addAll(List.of(Integer.MIN_VALUE - 1L, Integer.MAX_VALUE + 1L));
    return longs;
  }

  private <T> void add(List<T> values, Function<T, Writable> create, Function<T, Object> toJson) throws IOException {
    Class<?> type = create.apply(values.get(0)).getClass();
    List<Sample> samples = new ArrayList<>();
    for (T value : values) {
      Writable writable = create.apply(value);
      String hex = HEX.formatHex(Writables.serialize(writable));
      samples.add(new Sample(toJson.apply(value), hex, writable.toString(), writable.hashCode()));
    }
    Comparator<Sample> order = (a, b) -> Writables.compare(type, HEX.parseHex(a.hex), HEX.parseHex(b.hex));
    samples.sort(order);
    for (int i = 1; i < samples.size(); i++) {
      if (order.compare(samples.get(i - 1), samples.get(i)) >= 0) {
        throw new IllegalStateException(type.getName() + " has a tie at " + samples.get(i).hex);
      }
    }
    byClass.put(type.getName(), samples);
  }
}
