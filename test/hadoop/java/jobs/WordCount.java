package jobs;

import java.io.IOException;
import java.nio.charset.Charset;
import java.util.StringTokenizer;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;

/** examples/word-count.ts. The property jobs.input.encoding stands for --encoding. */
public final class WordCount extends ReferenceJob {
  public static final class Tokens extends Mapper<LongWritable, Text, Text, IntWritable> {
    private final IntWritable one = new IntWritable(1);
    private final Text word = new Text();
    private Charset encoding;

    @Override
    protected void setup(Context context) {
      encoding = Charset.forName(context.getConfiguration().get("jobs.input.encoding", "UTF-8"));
    }

    @Override
    protected void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
      StringTokenizer tokens = new StringTokenizer(new String(line.getBytes(), 0, line.getLength(), encoding));
      while (tokens.hasMoreTokens()) {
        word.set(tokens.nextToken());
        context.write(word, one);
      }
    }
  }

  @Override
  protected void define(Job job) {
    job.setMapperClass(Tokens.class);
    job.setCombinerClass(IntSumReducer.class);
    job.setReducerClass(IntSumReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(IntWritable.class);
  }

  public static void main(String[] args) throws Exception {
    new WordCount().launch(args);
  }
}
