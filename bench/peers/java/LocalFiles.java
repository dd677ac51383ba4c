import java.io.File;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** Hadoop's local files at their fastest: no checksum files, a large buffer, and no process for each chmod. */
public final class LocalFiles extends RawLocalFileSystem {
  static Configuration configuration() {
    Configuration conf = new Configuration();
    conf.setClass("fs.file.impl", LocalFiles.class, FileSystem.class);
    conf.setInt("io.file.buffer.size", 128 * 1024);
    return conf;
  }

  static Path path(String file) {
    return file.contains("://") ? new Path(file) : new Path(new File(file).toURI());
  }

  /** With libhadoop this is one system call. Without it, it would be most of the time of a small file. */
  @Override
  public void setPermission(Path path, FsPermission permission) {}
}
