package oracle;

import java.lang.reflect.Field;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.io.SequenceFile.Reader;

/** A header as Hadoop's reader understood it. */
record Header(int version, String keyClass, String valueClass, String compression, String codecClass,
    Map<String, String> metadata, String sync) {

  static Header of(Reader reader) throws ReflectiveOperationException {
    byte version = (byte) privateField(reader, "version");
    Map<String, String> metadata = new LinkedHashMap<>();
    reader.getMetadata().getMetadata().forEach((name, value) -> metadata.put(name.toString(), value.toString()));
    return new Header(
        version,
        reader.getKeyClassName(),
        reader.getValueClassName(),
        reader.getCompressionType().name().toLowerCase(Locale.ROOT),
        reader.isCompressed() ? reader.getCompressionCodec().getClass().getName() : null,
        metadata,
        version > 1 ? HexFormat.of().formatHex((byte[]) privateField(reader, "sync")) : null);
  }

  private static Object privateField(Reader reader, String name) throws ReflectiveOperationException {
    Field field = Reader.class.getDeclaredField(name);
    field.setAccessible(true);
    return field.get(reader);
  }
}
