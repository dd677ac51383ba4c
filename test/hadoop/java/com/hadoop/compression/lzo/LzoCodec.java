package com.hadoop.compression.lzo;

import java.io.OutputStream;
import oracle.PureJavaCodec;
import org.apache.hadoop.io.compress.BlockCompressorStream;
import org.apache.hadoop.io.compress.CompressionOutputStream;

/** aircompressor's LZO under the name that real files have. */
public final class LzoCodec extends PureJavaCodec {
  private static final int BUFFER_SIZE = 256 * 1024;
  private static final int OVERHEAD = (BUFFER_SIZE >> 4) + 67;

  public LzoCodec() {
    super(new io.airlift.compress.lzo.LzoCodec());
  }

  /** Hadoop's own framing, as in hadoop-lzo, so that a large write becomes one frame of several chunks. */
  @Override
  public CompressionOutputStream createOutputStream(OutputStream out) {
    return new BlockCompressorStream(out, new ChunkCompressor(), BUFFER_SIZE, OVERHEAD);
  }
}
