package jobs;

import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.MultipleInputs;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;

/** examples/multiple-inputs.ts */
public final class TwoInputs extends ReferenceJob {
  private abstract static class FirstTwo extends Mapper<LongWritable, Text, Text, Text> {
    private final String separator;

    FirstTwo(String separator) {
      this.separator = separator;
    }

    @Override
    protected void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
      String[] fields = line.toString().split(separator);
      context.write(new Text(fields[0]), new Text(fields[1]));
    }
  }

  public static final class Pipes extends FirstTwo {
    public Pipes() {
      super("\\|");
    }
  }

  public static final class ControlA extends FirstTwo {
    public ControlA() {
      super("\001");
    }
  }

  @Override
  protected void define(Job job) {
    job.getConfiguration().set(TextOutputFormat.SEPARATOR, ",");
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
  }

  @Override
  protected void addInputs(Job job, Path[] inputs) {
    if (inputs.length != 2) throw new IllegalArgumentException("This job takes two inputs");
    MultipleInputs.addInputPath(job, inputs[0], TextInputFormat.class, Pipes.class);
    MultipleInputs.addInputPath(job, inputs[1], TextInputFormat.class, ControlA.class);
  }

  public static void main(String[] args) throws Exception {
    new TwoInputs().launch(args);
  }
}
