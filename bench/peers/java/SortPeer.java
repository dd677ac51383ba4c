import java.io.File;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.WritableComparable;

/** Sorts a file with Hadoop's Sorter. Usage: IN OUT TEMP_DIRECTORY */
public final class SortPeer {
  private SortPeer() {}

  public static void main(String[] args) throws Exception {
    Configuration conf = new Configuration();
    conf.setClass("fs.file.impl", RawLocalFileSystem.class, FileSystem.class);
    conf.setInt("io.file.buffer.size", 128 * 1024);
    conf.set("io.seqfile.local.dir", args[2]);
    Path in = new Path(new File(args[0]).toURI());
    try (var reader = new SequenceFile.Reader(conf, SequenceFile.Reader.file(in))) {
      var keyClass = reader.getKeyClass().asSubclass(WritableComparable.class);
      new SequenceFile.Sorter(in.getFileSystem(conf), keyClass, reader.getValueClass(), conf)
          .sort(in, new Path(new File(args[1]).toURI()));
    }
  }
}
