import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import oracle.Codecs;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.MapFile;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.SequenceFile.CompressionType;
import org.apache.hadoop.io.SequenceFile.Reader;
import org.apache.hadoop.io.SequenceFile.Writer;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.util.ReflectionUtils;

/** The least Java that does the work of each command for which Hadoop has no tool. Usage: COMMAND IN OUT */
public final class CommandPeer {
  private static final Configuration CONF = LocalFiles.configuration();
  private static final Writer.Option PLAIN = Writer.compression(CompressionType.NONE);

  private interface Visitor {
    void visit(Writable key, Writable value) throws IOException;
  }

  private CommandPeer() {}

  public static void main(String[] args) throws Exception {
    File in = new File(args[1]);
    String out = args[2];
    switch (args[0]) {
      case "count" -> System.out.println(count(in));
      case "info", "verify" -> System.out.println(read(in, (key, value) -> {}));
      case "convert" -> copy(in, out, Codecs.option(CompressionType.BLOCK, "lz4", CONF));
      case "recover" -> copy(in, out, null);
      case "write-numbers", "write-text" -> write(in, out, args[0].endsWith("numbers"));
      case "generate" -> generate(Integer.parseInt(args[1]), out);
      case "get" -> get(in, Long.parseLong(out));
      case "pack" -> pack(in, out);
      case "unpack" -> unpack(in, new File(out));
      default -> throw new IllegalArgumentException(args[0]);
    }
  }

  private static long count(File in) throws IOException {
    long records = 0;
    for (File file : files(in)) {
      try (Reader reader = open(file)) {
        Writable key = (Writable) ReflectionUtils.newInstance(reader.getKeyClass(), CONF);
        while (reader.next(key)) records++;
      }
    }
    return records;
  }

  private static long read(File in, Visitor visitor) throws IOException {
    long records = 0;
    for (File file : files(in)) {
      try (Reader reader = open(file)) {
        Writable key = (Writable) ReflectionUtils.newInstance(reader.getKeyClass(), CONF);
        Writable value = (Writable) ReflectionUtils.newInstance(reader.getValueClass(), CONF);
        for (; reader.next(key, value); records++) visitor.visit(key, value);
      }
    }
    return records;
  }

  /** Without a layout, it keeps the input's. */
  private static void copy(File in, String out, Writer.Option layout) throws IOException {
    try (Reader first = open(files(in)[0]);
        Writer writer = create(out, first.getKeyClass(), first.getValueClass(),
            layout != null ? layout : Writer.compression(first.getCompressionType(), first.getCompressionCodec()))) {
      read(in, writer::append);
    }
  }

  private static void write(File in, String out, boolean numbers) throws IOException {
    Writable key = numbers ? new IntWritable() : new LongWritable();
    Writable value = numbers ? new DoubleWritable() : new Text();
    try (BufferedReader lines = Files.newBufferedReader(in.toPath());
        Writer writer = create(out, key.getClass(), value.getClass(), PLAIN)) {
      for (String line; (line = lines.readLine()) != null; writer.append(key, value)) {
        int tab = line.indexOf('\t');
        if (numbers) {
          ((IntWritable) key).set(Integer.parseInt(line, 0, tab, 10));
          ((DoubleWritable) value).set(Double.parseDouble(line.substring(tab + 1)));
        } else {
          ((LongWritable) key).set(Long.parseLong(line, 0, tab, 10));
          ((Text) value).set(line.substring(tab + 1).getBytes(UTF_8));
        }
      }
    }
  }

  private static void generate(int records, String out) throws IOException {
    LongWritable key = new LongWritable();
    Text value = new Text();
    try (Writer writer = create(out, LongWritable.class, Text.class, PLAIN)) {
      for (int i = 0; i < records; i++) {
        key.set(i);
        value.set((i + "=_=").getBytes(UTF_8));
        writer.append(key, value);
      }
    }
  }

  private static void get(File in, long key) throws IOException {
    try (MapFile.Reader reader = new MapFile.Reader(LocalFiles.path(in.getPath()), CONF)) {
      System.out.writeBytes((reader.get(new LongWritable(key), new Text()) + "\n").getBytes(UTF_8));
    }
  }

  private static void pack(File in, String out) throws IOException {
    try (Writer writer = create(out, Text.class, BytesWritable.class, PLAIN)) {
      for (File file : files(in)) {
        writer.append(new Text(file.getName()), new BytesWritable(Files.readAllBytes(file.toPath())));
      }
    }
  }

  private static void unpack(File in, File out) throws IOException {
    Files.createDirectory(out.toPath());
    read(in, (key, value) -> {
      try (FileOutputStream file = new FileOutputStream(new File(out, key.toString()))) {
        file.write(((BytesWritable) value).getBytes(), 0, ((BytesWritable) value).getLength());
      }
    });
  }

  private static File[] files(File in) {
    File[] files = in.isDirectory() ? in.listFiles() : new File[] {in};
    Arrays.sort(files);
    return files;
  }

  private static Reader open(File file) throws IOException {
    return new Reader(CONF, Reader.file(LocalFiles.path(file.getPath())));
  }

  private static Writer create(String out, Class<?> key, Class<?> value, Writer.Option layout) throws IOException {
    return SequenceFile.createWriter(
        CONF, Writer.file(LocalFiles.path(out)), Writer.keyClass(key), Writer.valueClass(value), layout);
  }
}
