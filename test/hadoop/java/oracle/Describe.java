package oracle;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableComparable;

/** The text form, hash code and raw order of serialized values. Bytes travel as hex. */
final class Describe implements Command {
  private String className;
  private List<String> values;

  private record Result(List<String> texts, List<Integer> hashes, List<List<Integer>> order) {}

  @Override
  public Object run() throws Exception {
    Class<?> type = Class.forName(className);
    HexFormat hex = HexFormat.of();
    List<byte[]> serialized = values.stream().map(hex::parseHex).toList();
    List<String> texts = new ArrayList<>();
    List<Integer> hashes = new ArrayList<>();
    for (byte[] bytes : serialized) {
      Writable value = Writables.deserialize(bytes, Writables.create(type));
      texts.add(hex.formatHex(value.toString().getBytes(UTF_8)));
      hashes.add(value.hashCode());
    }
    return new Result(texts, hashes, WritableComparable.class.isAssignableFrom(type) ? order(type, serialized) : null);
  }

  private static List<List<Integer>> order(Class<?> type, List<byte[]> values) {
    return values.stream().map(a -> values.stream().map(b -> Writables.compare(type, a, b)).toList()).toList();
  }
}
