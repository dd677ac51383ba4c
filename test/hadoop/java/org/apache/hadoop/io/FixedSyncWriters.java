package org.apache.hadoop.io;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.io.SequenceFile.BlockCompressWriter;
import org.apache.hadoop.io.SequenceFile.CompressionType;
import org.apache.hadoop.io.SequenceFile.Metadata;
import org.apache.hadoop.io.SequenceFile.RecordCompressWriter;
import org.apache.hadoop.io.SequenceFile.Writer;
import org.apache.hadoop.io.compress.CompressionCodec;

/**
 * Hadoop's writers with a chosen sync marker. Their constructors write the header, so the only place to swap the
 * marker is the package-private init(), which is why this class is in Hadoop's package.
 */
@SuppressWarnings("rawtypes")
public final class FixedSyncWriters {
  private FixedSyncWriters() {}

  public static Writer create(byte[] marker, CompressionType type, Configuration conf, Writer.Option... options)
      throws IOException {
    if (marker.length != 16) throw new IllegalArgumentException("A sync marker has 16 bytes, not " + marker.length);
    return switch (type) {
      case NONE -> new Writer(conf, options) {
        @Override
        void init(Configuration config, FSDataOutputStream stream, boolean owned, Class key, Class value,
            CompressionCodec codec, Metadata metadata, int interval) throws IOException {
          sync = marker;
          super.init(config, stream, owned, key, value, codec, metadata, interval);
        }
      };
      case RECORD -> new RecordCompressWriter(conf, options) {
        @Override
        void init(Configuration config, FSDataOutputStream stream, boolean owned, Class key, Class value,
            CompressionCodec codec, Metadata metadata, int interval) throws IOException {
          sync = marker;
          super.init(config, stream, owned, key, value, codec, metadata, interval);
        }
      };
      case BLOCK -> new BlockCompressWriter(conf, options) {
        @Override
        void init(Configuration config, FSDataOutputStream stream, boolean owned, Class key, Class value,
            CompressionCodec codec, Metadata metadata, int interval) throws IOException {
          sync = marker;
          super.init(config, stream, owned, key, value, codec, metadata, interval);
        }
      };
    };
  }
}
