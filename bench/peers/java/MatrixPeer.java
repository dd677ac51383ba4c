import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import oracle.Codecs;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.SequenceFile.Reader;
import org.apache.hadoop.io.SequenceFile.Writer;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * Times writing and reading the records of any file, in several layouts. A Text value is converted from and to a
 * String, as we convert it; everything else stays a Writable, which spares Hadoop work.
 * Usage: SOURCE ROUNDS CELLS_AS_JSON
 */
public final class MatrixPeer {
  private static final Configuration CONF = LocalFiles.configuration();
  private static final String IN_MEMORY = "in memory";
  private static volatile long consumed;

  /** Each round handles `files` files of `records` records. */
  private static final class Cell {
    String path;
    String compression;
    String codec;
    int records;
    int files;
    int repeats;
    String door;
  }

  private record Times(double[] write, double[] read) {}

  private record Pair(long key, String value) {}

  /** Bytes as the seekable stream that a Reader needs. */
  private static final class Bytes extends FSInputStream {
    private final ByteBuffer buffer;

    Bytes(byte[] bytes) {
      buffer = ByteBuffer.wrap(bytes);
    }

    @Override public int read() {
      return buffer.hasRemaining() ? buffer.get() & 0xff : -1;
    }

    @Override public int read(byte[] into, int start, int length) {
      int count = Math.min(length, buffer.remaining());
      buffer.get(into, start, count);
      return count == 0 && length > 0 ? -1 : count;
    }

    @Override public void seek(long position) {
      buffer.position((int) position);
    }

    @Override public long getPos() {
      return buffer.position();
    }

    @Override public boolean seekToNewSource(long position) {
      return false;
    }
  }

  private MatrixPeer() {}

  public static void main(String[] args) throws Exception {
    List<Writable> keys = new ArrayList<>();
    List<Object> values = new ArrayList<>();
    try (Reader reader = open(args[0])) {
      while (true) {
        Writable key = create(reader.getKeyClass());
        Writable value = create(reader.getValueClass());
        if (!reader.next(key, value)) break;
        keys.add(key);
        values.add(value instanceof Text ? value.toString() : value);
      }
    }
    int rounds = Integer.parseInt(args[1]);
    List<Times> report = new ArrayList<>();
    for (Cell cell : new Gson().fromJson(args[2], Cell[].class)) {
      Times times = new Times(new double[rounds], new double[rounds]);
      for (int round = 0; round < rounds; round++) {
        for (int i = 0; i < cell.files; i++) new File(cell.path + i).delete();
        long start = System.nanoTime();
        for (int i = 0; i < cell.files; i++) write(cell, cell.path + i, keys, values);
        long written = System.nanoTime();
        for (int i = 0; i < cell.files; i++) {
          if (cell.door.equals(IN_MEMORY)) decode(cell.path + i);
          else read(cell.path + i);
        }
        times.write[round] = (written - start) / 1e9;
        times.read[round] = (System.nanoTime() - written) / 1e9;
      }
      report.add(times);
    }
    System.out.println(new Gson().toJson(report));
  }

  private static void write(Cell cell, String file, List<Writable> keys, List<Object> values) throws IOException {
    Text text = new Text();
    Class<?> valueClass = values.get(0) instanceof String ? Text.class : values.get(0).getClass();
    ByteArrayOutputStream memory = cell.door.equals(IN_MEMORY) ? new ByteArrayOutputStream() : null;
    Writer.Option target =
        memory == null ? Writer.file(LocalFiles.path(file)) : Writer.stream(new FSDataOutputStream(memory, null));
    try (Writer writer = SequenceFile.createWriter(CONF, target,
        Writer.keyClass(keys.get(0).getClass()), Writer.valueClass(valueClass),
        Codecs.option(Codecs.layout(cell.compression), cell.codec, CONF))) {
      for (int repeat = 0; repeat < cell.repeats; repeat++) {
        for (int i = 0; i < cell.records; i++) {
          Object value = values.get(i);
          if (value instanceof String string) text.set(string.getBytes(UTF_8));
          writer.append(keys.get(i), value instanceof String ? text : value);
        }
      }
    }
    if (memory != null) Files.write(new File(file).toPath(), memory.toByteArray());
  }

  /** What `decodeSequenceFile` does: from bytes in memory to a list of all the records. */
  private static void decode(String file) throws IOException {
    byte[] bytes = Files.readAllBytes(new File(file).toPath());
    List<Pair> records = new ArrayList<>();
    LongWritable key = new LongWritable();
    Text value = new Text();
    FSDataInputStream stream = new FSDataInputStream(new Bytes(bytes));
    try (Reader reader = new Reader(CONF, Reader.stream(stream), Reader.length(bytes.length))) {
      while (reader.next(key, value)) {
        records.add(new Pair(key.get(), new String(value.getBytes(), 0, value.getLength(), UTF_8)));
      }
    }
    consumed = records.size();
  }

  private static void read(String file) throws IOException {
    long sum = 0;
    try (Reader reader = open(file)) {
      Writable key = create(reader.getKeyClass());
      Writable value = create(reader.getValueClass());
      while (reader.next(key, value)) {
        sum += value instanceof Text text ? new String(text.getBytes(), 0, text.getLength(), UTF_8).length() : 1;
      }
    }
    consumed = sum;
  }

  private static Reader open(String file) throws IOException {
    return new Reader(CONF, Reader.file(LocalFiles.path(file)));
  }

  private static Writable create(Class<?> type) {
    return (Writable) ReflectionUtils.newInstance(type, CONF);
  }
}
