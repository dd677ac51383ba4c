import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import oracle.Codecs;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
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
  private static final Configuration CONF = new Configuration();
  private static volatile long consumed;

  /** Each round handles `files` files of `records` records. */
  private static final class Cell {
    String path;
    String compression;
    String codec;
    int records;
    int files;
  }

  private record Times(double[] write, double[] read) {}

  private MatrixPeer() {}

  public static void main(String[] args) throws Exception {
    CONF.setClass("fs.file.impl", RawLocalFileSystem.class, FileSystem.class);
    CONF.setInt("io.file.buffer.size", 128 * 1024);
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
        for (int i = 0; i < cell.files; i++) read(cell.path + i);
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
    try (Writer writer = SequenceFile.createWriter(CONF, Writer.file(new Path(new File(file).toURI())),
        Writer.keyClass(keys.get(0).getClass()), Writer.valueClass(valueClass),
        Codecs.option(Codecs.layout(cell.compression), cell.codec, CONF))) {
      for (int i = 0; i < cell.records; i++) {
        Object value = values.get(i);
        if (value instanceof String string) text.set(string.getBytes(UTF_8));
        writer.append(keys.get(i), value instanceof String ? text : value);
      }
    }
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
    return new Reader(CONF, Reader.file(new Path(new File(file).toURI())));
  }

  private static Writable create(Class<?> type) {
    return (Writable) ReflectionUtils.newInstance(type, CONF);
  }
}
