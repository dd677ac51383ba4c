import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.io.MapFile;
import org.apache.hadoop.io.Text;

/** Times MapFile.Reader, without checksums. Each round has its own keys. Usage: MAPFILE KEYS ROUNDS BUFFER_BYTES */
public final class LookupPeer {
  private record Report(double[] seconds, long checksum) {}

  private LookupPeer() {}

  public static void main(String[] args) throws IOException {
    Configuration conf = new Configuration();
    conf.setClass("fs.file.impl", RawLocalFileSystem.class, FileSystem.class);
    conf.set("io.file.buffer.size", args[3]);
    List<String> keys = Files.readAllLines(new File(args[1]).toPath());
    double[] seconds = new double[Integer.parseInt(args[2])];
    int perRound = keys.size() / seconds.length;
    long checksum = 0;
    try (MapFile.Reader reader = new MapFile.Reader(new Path(new File(args[0]).toURI()), conf)) {
      for (int round = 0; round < seconds.length; round++) {
        long start = System.nanoTime();
        checksum += lookUp(reader, keys, round * perRound, perRound);
        seconds[round] = (System.nanoTime() - start) / 1e9;
      }
    }
    System.out.println(new Gson().toJson(new Report(seconds, checksum)));
  }

  private static long lookUp(MapFile.Reader reader, List<String> keys, int from, int count) throws IOException {
    Text key = new Text();
    Text value = new Text();
    long sum = 0;
    for (int i = from; i < from + count; i++) {
      key.set(keys.get(i));
      if (reader.get(key, value) == null) {
        sum--;
      } else {
        String text = new String(value.getBytes(), 0, value.getLength(), UTF_8);
        sum += text.length() * text.charAt(i % text.length());
      }
    }
    return sum;
  }
}
