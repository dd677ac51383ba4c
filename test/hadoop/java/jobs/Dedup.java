package jobs;

import java.io.IOException;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;

/** examples/dedup.ts */
public final class Dedup extends ReferenceJob {
  public static final class Lines extends Mapper<LongWritable, Text, Text, NullWritable> {
    @Override
    protected void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
      context.write(line, NullWritable.get());
    }
  }

  public static final class Once extends Reducer<Text, NullWritable, Text, NullWritable> {
    @Override
    protected void reduce(Text line, Iterable<NullWritable> copies, Context context)
        throws IOException, InterruptedException {
      context.write(line, NullWritable.get());
    }
  }

  @Override
  protected void define(Job job) {
    job.setMapperClass(Lines.class);
    job.setCombinerClass(Once.class);
    job.setReducerClass(Once.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(NullWritable.class);
  }

  public static void main(String[] args) throws Exception {
    new Dedup().launch(args);
  }
}
