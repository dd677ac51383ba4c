package oracle;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionInputStream;
import org.apache.hadoop.io.compress.CompressionOutputStream;
import org.apache.hadoop.io.compress.Compressor;
import org.apache.hadoop.io.compress.Decompressor;

/**
 * Stands in for a codec that needs native code. Reading is left to aircompressor's codec. Subclasses supply the output
 * stream, because aircompressor's write nothing for empty input, where the real codecs write an empty stream.
 */
public abstract class PureJavaCodec extends Configured implements CompressionCodec {
  private final CompressionCodec aircompressor;

  protected PureJavaCodec(CompressionCodec aircompressor) {
    this.aircompressor = aircompressor;
  }

  @Override
  public CompressionOutputStream createOutputStream(OutputStream out, Compressor unused) throws IOException {
    return createOutputStream(out);
  }

  @Override
  public Class<? extends Compressor> getCompressorType() {
    return aircompressor.getCompressorType();
  }

  @Override
  public Compressor createCompressor() {
    return aircompressor.createCompressor();
  }

  @Override
  public CompressionInputStream createInputStream(InputStream in) throws IOException {
    return aircompressor.createInputStream(in);
  }

  @Override
  public CompressionInputStream createInputStream(InputStream in, Decompressor decompressor) throws IOException {
    return aircompressor.createInputStream(in, decompressor);
  }

  @Override
  public Class<? extends Decompressor> getDecompressorType() {
    return aircompressor.getDecompressorType();
  }

  @Override
  public Decompressor createDecompressor() {
    return aircompressor.createDecompressor();
  }

  @Override
  public String getDefaultExtension() {
    return aircompressor.getDefaultExtension();
  }
}
