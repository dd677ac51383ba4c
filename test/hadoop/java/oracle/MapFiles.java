package oracle;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.ArrayFile;
import org.apache.hadoop.io.BloomMapFile;
import org.apache.hadoop.io.MapFile;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.SequenceFile.CompressionType;
import org.apache.hadoop.io.SetFile;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.mapreduce.lib.output.MapFileOutputFormat;
import org.apache.hadoop.mapreduce.lib.partition.HashPartitioner;

/** Writes one of the MapFile family with Text in it if `values` is given, and then looks up each of `keys`. */
final class MapFiles implements Command {
  private String kind;
  private String path;
  private String[] keys;
  private String[] values;
  private CompressionType compression = CompressionType.NONE;
  private String codec = "default";
  private Map<String, String> properties = Map.of();

  private interface Lookup {
    Object find(Text key) throws IOException;
  }

  @Override
  public Object run() throws IOException {
    Configuration conf = Local.conf(properties);
    FileSystem files = FileSystem.getLocal(conf);
    Path directory = Local.path(path);
    if (values != null) write(conf, files, directory);
    switch (kind) {
      case "set":
        try (SetFile.Reader reader = new SetFile.Reader(files, path, conf)) {
          // Its get() gives the key after the one that it found.
          return findAll(key -> reader.seek(key) ? key : null);
        }
      case "array":
        try (ArrayFile.Reader reader = new ArrayFile.Reader(files, path, conf)) {
          return findAll(key -> reader.get(Long.parseLong(key.toString()), new Text()));
        }
      case "bloom":
        try (BloomMapFile.Reader reader = new BloomMapFile.Reader(directory, conf)) {
          if (reader.getBloomFilter() == null) throw new IOException("The filter was not read");
          return findAll(key -> reader.probablyHasKey(key) ? reader.get(key, new Text()) : null);
        }
      case "partitions":
        MapFile.Reader[] parts = MapFileOutputFormat.getReaders(directory, conf);
        try {
          return findAll(key -> MapFileOutputFormat.getEntry(parts, new HashPartitioner<Text, Text>(), key, new Text()));
        } finally {
          for (MapFile.Reader part : parts) part.close();
        }
      default:
        try (MapFile.Reader reader = new MapFile.Reader(directory, conf)) {
          return findAll(key -> reader.get(key, new Text()));
        }
    }
  }

  private List<String> findAll(Lookup lookup) throws IOException {
    List<String> found = new ArrayList<>();
    for (String key : keys) {
      Object value = lookup.find(new Text(key));
      found.add(value == null ? null : value.toString());
    }
    return found;
  }

  private void write(Configuration conf, FileSystem files, Path directory) throws IOException {
    if (kind.equals("set")) {
      try (SetFile.Writer writer = new SetFile.Writer(conf, files, path, Text.class, compression)) {
        for (String key : keys) writer.append(new Text(key));
      }
    } else if (kind.equals("array")) {
      try (ArrayFile.Writer writer = new ArrayFile.Writer(conf, files, path, Text.class, compression, null)) {
        for (String value : values) writer.append(new Text(value));
      }
    } else {
      CompressionCodec chosen = new CompressionCodecFactory(conf).getCodecByName(codec);
      SequenceFile.Writer.Option[] options = {
        MapFile.Writer.keyClass(Text.class),
        MapFile.Writer.valueClass(Text.class),
        compression == CompressionType.NONE
            ? MapFile.Writer.compression(compression)
            : MapFile.Writer.compression(compression, chosen)
      };
      try (MapFile.Writer writer = kind.equals("bloom")
          ? new BloomMapFile.Writer(conf, directory, options)
          : new MapFile.Writer(conf, directory, options)) {
        for (int i = 0; i < keys.length; i++) writer.append(new Text(keys[i]), new Text(values[i]));
      }
    }
  }
}
