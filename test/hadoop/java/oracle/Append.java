package oracle;

import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.SequenceFile.Writer;
import org.apache.hadoop.io.Text;

/** Adds numbered texts with appendIfExists, and answers with getLength() before each. */
final class Append implements Command {
  private String path;
  private String compression = "none";
  private String codec = "zlib";
  private int firstKey;
  private List<String> values;
  private int interval = 102400;
  /** The checksummed file system leaves a side file, and can only create. */
  private boolean checksums;

  @Override
  public Object run() throws Exception {
    Configuration conf = Local.conf();
    conf.setInt("io.seqfile.compress.blocksize", interval);
    conf.setBoolean("fs.file.impl.disable.cache", true);
    if (!checksums) conf.set("fs.file.impl", "org.apache.hadoop.fs.RawLocalFileSystem");
    List<Long> lengths = new ArrayList<>();
    try (Writer writer = SequenceFile.createWriter(
        conf,
        Writer.file(Local.path(path)),
        Writer.appendIfExists(true),
        Writer.keyClass(IntWritable.class),
        Writer.valueClass(Text.class),
        Writer.syncInterval(interval),
        Codecs.option(Codecs.layout(compression), codec, conf))) {
      for (String value : values) {
        lengths.add(writer.getLength());
        writer.append(new IntWritable(firstKey++), new Text(value));
      }
    }
    return lengths;
  }
}
