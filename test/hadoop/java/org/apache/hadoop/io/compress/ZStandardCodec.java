package org.apache.hadoop.io.compress;

import io.airlift.compress.zstd.ZstdCodec;
import io.airlift.compress.zstd.ZstdOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import oracle.PureJavaCodec;

/** aircompressor's zstd. Shadows Hadoop's class, which needs libhadoop, so that headers hold the real name. */
public final class ZStandardCodec extends PureJavaCodec {
  public ZStandardCodec() {
    super(new ZstdCodec());
  }

  @Override
  public CompressionOutputStream createOutputStream(OutputStream out) {
    return new FrameStream(out);
  }

  /** Writes one frame for each finish(), even an empty one. */
  private static final class FrameStream extends CompressionOutputStream {
    private final ByteArrayOutputStream pending = new ByteArrayOutputStream();
    private boolean finished;

    FrameStream(OutputStream out) {
      super(out);
    }

    @Override
    public void write(int value) {
      pending.write(value);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      pending.write(bytes, offset, length);
    }

    @Override
    public void finish() throws IOException {
      if (finished) return;
      finished = true;
      // Only close() ends the frame, and it closes the destination too.
      ByteArrayOutputStream frame = new ByteArrayOutputStream();
      try (var zstd = new ZstdOutputStream(frame)) {
        pending.writeTo(zstd);
      }
      frame.writeTo(out);
    }

    @Override
    public void resetState() {
      pending.reset();
      finished = false;
    }
  }
}
