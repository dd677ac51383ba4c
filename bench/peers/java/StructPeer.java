import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.File;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.SequenceFile.Reader;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;

/** Times Hadoop reading a flat class, with the settings of FilePeer. Usage: FILE ROUNDS */
public final class StructPeer {
  private record Report(double[] seconds, long checksum) {}

  public static final class Row implements Writable {
    private final Text name = new Text();
    private int id;
    private long time;
    private double score;
    private boolean active;

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeInt(id);
      name.write(out);
      out.writeLong(time);
      out.writeDouble(score);
      out.writeBoolean(active);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      id = in.readInt();
      name.readFields(in);
      time = in.readLong();
      score = in.readDouble();
      active = in.readBoolean();
    }
  }

  private StructPeer() {}

  public static void main(String[] args) throws IOException {
    Configuration conf = LocalFiles.configuration();
    double[] seconds = new double[Integer.parseInt(args[1])];
    long checksum = 0;
    for (int i = 0; i < seconds.length; i++) {
      long start = System.nanoTime();
      checksum = read(conf, new Path(new File(args[0]).toURI()));
      seconds[i] = (System.nanoTime() - start) / 1e9;
    }
    System.out.println(new Gson().toJson(new Report(seconds, checksum)));
  }

  private static long read(Configuration conf, Path file) throws IOException {
    Row row = new Row();
    long sum = 0;
    try (Reader reader = new Reader(conf, Reader.file(file))) {
      while (reader.next(NullWritable.get(), row)) {
        String name = new String(row.name.getBytes(), 0, row.name.getLength(), UTF_8);
        sum += row.id + name.length() + (row.time < 0 ? 1 : 0) + (row.score < 0.5 ? 2 : 0) + (row.active ? 4 : 0);
      }
    }
    return sum;
  }
}
