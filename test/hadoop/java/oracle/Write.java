package oracle;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.io.FixedSyncWriters;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.SequenceFile.CompressionType;
import org.apache.hadoop.io.SequenceFile.Writer;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;

/** Writes the records of a side file with the typed append. */
final class Write implements Command {
  private String path;
  private String sideFile;
  private String keyClass;
  private String valueClass;
  private String compression = "none";
  private String codec = "zlib";
  private Map<String, String> metadata = Map.of();
  private Integer blockSize;
  private Integer syncInterval;
  private String sync;
  private Set<Integer> syncAfter = Set.of();

  @Override
  public Object run() throws Exception {
    Writable key = Writables.create(Class.forName(keyClass));
    Writable value = Writables.create(Class.forName(valueClass));
    // A plain stream, because the local file system would leave a .crc file beside the output.
    try (var out = new FSDataOutputStream(new BufferedOutputStream(new FileOutputStream(path)), null);
        var in = new DataInputStream(new BufferedInputStream(new FileInputStream(sideFile)));
        Writer writer = createWriter(out, key.getClass(), value.getClass())) {
      for (int index = 0; in.available() > 0; index++) {
        Writables.deserialize(in.readNBytes(in.readInt()), key);
        Writables.deserialize(in.readNBytes(in.readInt()), value);
        writer.append(key, value);
        if (syncAfter.contains(index)) writer.sync();
      }
    }
    return null;
  }

  private Writer createWriter(FSDataOutputStream out, Class<?> key, Class<?> value) throws IOException {
    Configuration conf = Local.conf();
    if (blockSize != null) conf.setInt("io.seqfile.compress.blocksize", blockSize);
    SequenceFile.Metadata pairs = new SequenceFile.Metadata();
    metadata.forEach((name, text) -> pairs.set(new Text(name), new Text(text)));
    CompressionType layout = Codecs.layout(compression);

    List<Writer.Option> options = new ArrayList<>(List.of(
        Writer.stream(out),
        Writer.keyClass(key),
        Writer.valueClass(value),
        Writer.metadata(pairs),
        Codecs.option(layout, codec, conf)));
    if (syncInterval != null) options.add(Writer.syncInterval(syncInterval));
    Writer.Option[] all = options.toArray(Writer.Option[]::new);

    if (sync == null) return SequenceFile.createWriter(conf, all);
    return FixedSyncWriters.create(HexFormat.of().parseHex(sync), layout, conf, all);
  }
}
