package oracle;

import java.io.File;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.SequenceFile;

/** Hadoop with its default settings, on local files. */
final class Local {
  private static final Configuration DEFAULTS = new Configuration();

  static {
    // Parses the XML defaults now, so that the copies don't each do it.
    DEFAULTS.size();
  }

  private Local() {}

  static Configuration conf() {
    return new Configuration(DEFAULTS);
  }

  static Configuration conf(Map<String, String> properties) {
    Configuration conf = conf();
    conf.set("io.compression.codecs", "com.hadoop.compression.lzo.LzoCodec");
    properties.forEach(conf::set);
    return conf;
  }

  static Path path(String file) {
    return new Path(new File(file).toURI());
  }

  static SequenceFile.Reader open(String file) throws IOException {
    return new SequenceFile.Reader(conf(), SequenceFile.Reader.file(path(file)));
  }
}
