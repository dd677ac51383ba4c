package com.hadoop.compression.lzo;

import io.airlift.compress.lzo.LzoCompressor;
import java.io.ByteArrayOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.Compressor;

/** Turns what BlockCompressorStream hands over before each finish() into one raw LZO block. */
final class ChunkCompressor implements Compressor {
  private final LzoCompressor lzo = new LzoCompressor();
  private final ByteArrayOutputStream pending = new ByteArrayOutputStream();
  private boolean finishing;
  private boolean drained;
  private long bytesRead;
  private long bytesWritten;

  @Override
  public void setInput(byte[] input, int offset, int length) {
    pending.write(input, offset, length);
    bytesRead += length;
  }

  @Override
  public boolean needsInput() {
    return !finishing;
  }

  @Override
  public void finish() {
    finishing = true;
  }

  @Override
  public boolean finished() {
    return finishing && drained;
  }

  @Override
  public int compress(byte[] output, int offset, int length) {
    byte[] input = pending.toByteArray();
    pending.reset();
    drained = true;
    if (input.length == 0) return 0;
    int size = lzo.compress(input, 0, input.length, output, offset, length);
    bytesWritten += size;
    return size;
  }

  @Override
  public long getBytesRead() {
    return bytesRead;
  }

  @Override
  public long getBytesWritten() {
    return bytesWritten;
  }

  @Override
  public void reset() {
    pending.reset();
    finishing = false;
    drained = false;
    bytesRead = 0;
    bytesWritten = 0;
  }

  @Override
  public void reinit(Configuration conf) {
    reset();
  }

  @Override
  public void setDictionary(byte[] dictionary, int offset, int length) {
    throw new UnsupportedOperationException("LZO has no dictionary");
  }

  @Override
  public void end() {
    reset();
  }
}
