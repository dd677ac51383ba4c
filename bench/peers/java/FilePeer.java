import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;
import oracle.Codecs;
import oracle.RecordSink;
import oracle.Writables;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.SequenceFile.Reader;
import org.apache.hadoop.io.SequenceFile.Writer;
import org.apache.hadoop.io.Text;

/**
 * Times Hadoop on LongWritable/Text files, at its best: no checksum files, a large buffer, reused Writables, and the
 * JDK's intrinsic UTF-8 conversions. Prints every round, so that the caller can leave out the warm-up.
 */
public final class FilePeer {
  private static final String USAGE = "Usage: write LINES_FILE OUT COMPRESSION CODEC ROUNDS | read FILE ROUNDS";
  private static final Configuration CONF = LocalFiles.configuration();

  /** Keeps the JIT from dropping what the read loop decodes. */
  private static volatile long consumed;

  private record Report(double[] seconds, long records, String checksum) {}

  private interface Round {
    void run() throws IOException;
  }

  private FilePeer() {}

  public static void main(String[] args) throws Exception {
    if (args.length == 6 && args[0].equals("write")) {
      String[] lines = loadLines(args[1]);
      Path out = LocalFiles.path(args[2]);
      Writer.Option compression = Codecs.option(Codecs.layout(args[3]), args[4], CONF);
      Round removeOutput = () -> Files.deleteIfExists(new File(args[2]).toPath());
      report(out, time(Integer.parseInt(args[5]), removeOutput, () -> write(lines, out, compression)));
    } else if (args.length == 3 && args[0].equals("read")) {
      Path file = LocalFiles.path(args[1]);
      report(file, time(Integer.parseInt(args[2]), () -> {}, () -> read(file)));
    } else {
      System.err.println(USAGE);
      System.exit(2);
    }
  }

  private static void write(String[] lines, Path out, Writer.Option compression) throws IOException {
    LongWritable key = new LongWritable();
    Text value = new Text();
    try (Writer writer = SequenceFile.createWriter(
        CONF, Writer.file(out), Writer.keyClass(LongWritable.class), Writer.valueClass(Text.class), compression)) {
      for (int i = 0; i < lines.length; i++) {
        key.set(i);
        value.set(lines[i].getBytes(UTF_8));
        writer.append(key, value);
      }
    }
  }

  private static void read(Path file) throws IOException {
    LongWritable key = new LongWritable();
    Text value = new Text();
    long sum = 0;
    try (Reader reader = new Reader(CONF, Reader.file(file))) {
      while (reader.next(key, value)) {
        sum += key.get() + new String(value.getBytes(), 0, value.getLength(), UTF_8).length();
      }
    }
    consumed = sum;
  }

  private static double[] time(int rounds, Round untimedSetup, Round round) throws IOException {
    double[] seconds = new double[rounds];
    for (int i = 0; i < rounds; i++) {
      untimedSetup.run();
      long start = System.nanoTime();
      round.run();
      seconds[i] = (System.nanoTime() - start) / 1e9;
    }
    return seconds;
  }

  private static void report(Path file, double[] seconds) throws Exception {
    MessageDigest digest = MessageDigest.getInstance("SHA-256");
    LongWritable key = new LongWritable();
    Text value = new Text();
    long records = 0;
    try (var sink = new RecordSink(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
        Reader reader = new Reader(CONF, Reader.file(file))) {
      for (; reader.next(key, value); records++) sink.add(Writables.serialize(key), Writables.serialize(value));
    }
    System.out.println(new Gson().toJson(new Report(seconds, records, HexFormat.of().formatHex(digest.digest()))));
  }

  /** Only LF ends a line, and the last line needs none. */
  private static String[] loadLines(String file) throws IOException {
    String[] lines = Files.readString(new File(file).toPath()).split("\n", -1);
    return lines[lines.length - 1].isEmpty() ? Arrays.copyOf(lines, lines.length - 1) : lines;
  }
}
