import com.google.gson.Gson;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.record.Buffer;
import org.apache.hadoop.typedbytes.TypedBytesWritable;

/** Prints the bytes, text and hash code of some typed values, as JSON. */
public final class TypedBytes {
  private record Sample(String hex, String text, int hash) {}

  public static void main(String[] args) throws IOException {
    Buffer bytes = new Buffer(new byte[] {0, -1});
    List<Object> scalars = List.of("word", 7, Long.MIN_VALUE, (byte) -3, true, 1.1f, -0.0, bytes);
    Map<Object, Object> map = new LinkedHashMap<>();
    for (Object key : List.of("b", "c", "a")) map.put(key, 1);
    List<Object> values = new ArrayList<>(scalars);
    // An ArrayList is a vector, and any other list a list.
    values.addAll(List.of(new ArrayList<>(scalars), scalars, map));

    List<Sample> samples = new ArrayList<>();
    for (Object value : values) {
      TypedBytesWritable typed = new TypedBytesWritable();
      typed.setValue(value);
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      typed.write(new DataOutputStream(out));
      samples.add(new Sample(HexFormat.of().formatHex(out.toByteArray()), typed.toString(), typed.hashCode()));
    }
    System.out.println(new Gson().toJson(samples));
  }
}
