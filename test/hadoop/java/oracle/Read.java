package oracle;

import java.io.FileOutputStream;
import java.io.IOException;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.SequenceFile.Reader;
import org.apache.hadoop.io.SequenceFile.ValueBytes;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileAsBinaryInputFormat.SequenceFileAsBinaryRecordReader;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileRecordReader;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;

/** Copies the records of a file, or of one split, to a side file, and answers with the header. */
final class Read implements Command {
  private String path;
  private String sideFile;
  private String mode = "typed";
  private Split split;

  private static final class Split {
    long start;
    long end;
  }

  private interface Bytes<T> {
    byte[] of(T value) throws IOException;
  }

  @Override
  public Object run() throws Exception {
    boolean raw = switch (mode) {
      case "raw" -> true;
      case "typed" -> false;
      default -> throw new IllegalArgumentException("Unknown mode " + mode);
    };
    try (var sink = new RecordSink(new FileOutputStream(sideFile)); Reader reader = Local.open(path)) {
      Header header = Header.of(reader);
      if (split == null && raw) readRaw(reader, sink);
      else if (split == null) readTyped(reader, sink);
      else if (raw) readSplit(new SequenceFileAsBinaryRecordReader(), BytesWritable::copyBytes, sink);
      else readSplit(new SequenceFileRecordReader<Writable, Writable>(), Writables::serialize, sink);
      return header;
    }
  }

  private static void readTyped(Reader reader, RecordSink sink) throws IOException {
    Writable key = Writables.create(reader.getKeyClass());
    Writable value = Writables.create(reader.getValueClass());
    while (reader.next(key, value)) sink.add(Writables.serialize(key), Writables.serialize(value));
  }

  private static void readRaw(Reader reader, RecordSink sink) throws IOException {
    DataOutputBuffer key = new DataOutputBuffer();
    DataOutputBuffer value = new DataOutputBuffer();
    ValueBytes stored = reader.createValueBytes();
    while (reader.nextRaw(key.reset(), stored) >= 0) {
      stored.writeUncompressedBytes(value.reset());
      sink.add(Writables.bytes(key), Writables.bytes(value));
    }
  }

  private <T> void readSplit(RecordReader<T, T> records, Bytes<T> bytes, RecordSink sink) throws Exception {
    try (records) {
      records.initialize(
          new FileSplit(Local.path(path), split.start, split.end - split.start, null),
          new TaskAttemptContextImpl(Local.conf(), new TaskAttemptID()));
      while (records.nextKeyValue()) sink.add(bytes.of(records.getCurrentKey()), bytes.of(records.getCurrentValue()));
    }
  }
}
