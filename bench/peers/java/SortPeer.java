import java.io.File;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.WritableComparable;

/** Sorts a file with Hadoop's Sorter. Usage: IN OUT TEMP_DIRECTORY */
public final class SortPeer {
  private SortPeer() {}

  public static void main(String[] args) throws Exception {
    Configuration conf = LocalFiles.configuration();
    // One merge is enough at any size here.
    conf.setInt("io.sort.factor", 100);
    conf.set("io.seqfile.local.dir", args[2]);
    Path in = new Path(new File(args[0]).toURI());
    try (var reader = new SequenceFile.Reader(conf, SequenceFile.Reader.file(in))) {
      var keyClass = reader.getKeyClass().asSubclass(WritableComparable.class);
      new SequenceFile.Sorter(in.getFileSystem(conf), keyClass, reader.getValueClass(), conf)
          .sort(in, new Path(new File(args[1]).toURI()));
    }
  }
}
