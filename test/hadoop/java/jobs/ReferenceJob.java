package jobs;

import java.util.Arrays;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** The Java twin of a job in examples/. Its arguments are Hadoop's generic options, the inputs and the output. */
public abstract class ReferenceJob extends Configured implements Tool {
  protected abstract void define(Job job);

  protected void addInputs(Job job, Path[] inputs) throws Exception {
    FileInputFormat.setInputPaths(job, inputs);
  }

  /** The job, ready to submit. The last path is the output. */
  public final Job create(String... paths) throws Exception {
    Job job = Job.getInstance(getConf(), getClass().getSimpleName());
    job.setJarByClass(getClass());
    define(job);
    addInputs(job, Arrays.stream(paths, 0, paths.length - 1).map(Path::new).toArray(Path[]::new));
    FileOutputFormat.setOutputPath(job, new Path(paths[paths.length - 1]));
    return job;
  }

  @Override
  public final int run(String[] paths) throws Exception {
    if (paths.length < 2) {
      System.err.println("Usage: " + getClass().getName() + " [generic options] INPUT... OUTPUT");
      return 2;
    }
    return create(paths).waitForCompletion(false) ? 0 : 1;
  }

  protected final void launch(String[] args) throws Exception {
    System.exit(ToolRunner.run(this, args));
  }
}
