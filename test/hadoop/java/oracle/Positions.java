package oracle;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.io.SequenceFile.Reader;
import org.apache.hadoop.io.Writable;

/** Where the reader stands after opening, after each typed next(), and after sync(p) for each given p. */
final class Positions implements Command {
  private String path;
  private long[] syncFrom = {};

  private record State(long position, boolean syncSeen) {
    static State of(Reader reader) throws IOException {
      return new State(reader.getPosition(), reader.syncSeen());
    }
  }

  private record Result(long headerEnd, List<State> records, List<State> syncs) {}

  @Override
  public Object run() throws IOException {
    Result result;
    try (Reader reader = Local.open(path)) {
      result = new Result(reader.getPosition(), new ArrayList<>(), new ArrayList<>());
      Writable key = Writables.create(reader.getKeyClass());
      Writable value = Writables.create(reader.getValueClass());
      while (reader.next(key, value)) result.records.add(State.of(reader));
    }
    for (long from : syncFrom) {
      // A new reader each time, because sync() can leave syncSeen as the call before it set it.
      try (Reader reader = Local.open(path)) {
        reader.sync(from);
        result.syncs.add(State.of(reader));
      }
    }
    return result;
  }
}
