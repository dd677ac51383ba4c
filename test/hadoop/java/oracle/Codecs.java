package oracle;

import com.hadoop.compression.lzo.LzoCodec;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.SequenceFile.CompressionType;
import org.apache.hadoop.io.SequenceFile.Writer;
import org.apache.hadoop.io.compress.BZip2Codec;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.DefaultCodec;
import org.apache.hadoop.io.compress.DeflateCodec;
import org.apache.hadoop.io.compress.GzipCodec;
import org.apache.hadoop.io.compress.Lz4Codec;
import org.apache.hadoop.io.compress.SnappyCodec;
import org.apache.hadoop.io.compress.ZStandardCodec;
import org.apache.hadoop.util.ReflectionUtils;

/** The short names of layouts and codecs. */
public final class Codecs {
  private static final Map<String, Class<? extends CompressionCodec>> BY_NAME = Map.of(
      "zlib", DefaultCodec.class,
      "deflate", DeflateCodec.class,
      "gzip", GzipCodec.class,
      "snappy", SnappyCodec.class,
      "lz4", Lz4Codec.class,
      "zstd", ZStandardCodec.class,
      "bzip2", BZip2Codec.class,
      "lzo", LzoCodec.class);

  private Codecs() {}

  public static CompressionType layout(String name) {
    return CompressionType.valueOf(name.toUpperCase(Locale.ROOT));
  }

  /** The codec is ignored when the layout is NONE. */
  public static Writer.Option option(CompressionType layout, String codec, Configuration conf) {
    if (layout == CompressionType.NONE) return Writer.compression(layout);
    if (!BY_NAME.containsKey(codec)) throw new IllegalArgumentException("Unknown codec " + codec);
    return Writer.compression(layout, ReflectionUtils.newInstance(BY_NAME.get(codec), conf));
  }
}
