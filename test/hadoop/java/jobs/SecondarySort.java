package jobs;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.StringJoiner;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;

/** examples/secondary-sort.ts */
public final class SecondarySort extends ReferenceJob {
  public static final class Reading implements WritableComparable<Reading> {
    final Text station = new Text();
    int degrees;

    @Override
    public void write(DataOutput out) throws IOException {
      station.write(out);
      out.writeInt(degrees);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      station.readFields(in);
      degrees = in.readInt();
    }

    @Override
    public int compareTo(Reading other) {
      int order = station.compareTo(other.station);
      return order != 0 ? order : Integer.compare(other.degrees, degrees);
    }
  }

  public static final class Readings extends Mapper<Text, Text, Reading, NullWritable> {
    private final Reading reading = new Reading();

    @Override
    protected void map(Text station, Text degrees, Context context) throws IOException, InterruptedException {
      reading.station.set(station);
      reading.degrees = Integer.parseInt(degrees.toString());
      context.write(reading, NullWritable.get());
    }
  }

  public static final class StationPartitioner extends Partitioner<Reading, NullWritable> {
    @Override
    public int getPartition(Reading reading, NullWritable value, int reducers) {
      return (reading.station.hashCode() & Integer.MAX_VALUE) % reducers;
    }
  }

  public static final class ByStation extends WritableComparator {
    public ByStation() {
      super(Reading.class, true);
    }

    @Override
    @SuppressWarnings("rawtypes")
    public int compare(WritableComparable a, WritableComparable b) {
      return ((Reading) a).station.compareTo(((Reading) b).station);
    }
  }

  public static final class Listing extends Reducer<Reading, NullWritable, Text, Text> {
    @Override
    protected void reduce(Reading reading, Iterable<NullWritable> values, Context context)
        throws IOException, InterruptedException {
      StringJoiner list = new StringJoiner(",");
      // Hadoop refills the key at each step.
      for (NullWritable unused : values) list.add(Integer.toString(reading.degrees));
      context.write(reading.station, new Text(list.toString()));
    }
  }

  @Override
  protected void define(Job job) {
    job.setInputFormatClass(KeyValueTextInputFormat.class);
    job.setMapperClass(Readings.class);
    job.setMapOutputKeyClass(Reading.class);
    job.setMapOutputValueClass(NullWritable.class);
    job.setPartitionerClass(StationPartitioner.class);
    job.setGroupingComparatorClass(ByStation.class);
    job.setReducerClass(Listing.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
  }

  public static void main(String[] args) throws Exception {
    new SecondarySort().launch(args);
  }
}
