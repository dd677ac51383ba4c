package jobs;

import java.io.IOException;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileAsTextInputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;

/** examples/word-count-as-text.ts */
public final class WordCountAsText extends ReferenceJob {
  public static final class Words extends Mapper<Text, Text, Text, IntWritable> {
    private final IntWritable one = new IntWritable(1);
    private final Text word = new Text();

    @Override
    protected void map(Text key, Text line, Context context) throws IOException, InterruptedException {
      for (String part : line.toString().split(" ")) {
        word.set(part);
        context.write(word, one);
      }
    }
  }

  @Override
  protected void define(Job job) {
    job.setInputFormatClass(SequenceFileAsTextInputFormat.class);
    job.setMapperClass(Words.class);
    job.setReducerClass(IntSumReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(IntWritable.class);
  }

  public static void main(String[] args) throws Exception {
    new WordCountAsText().launch(args);
  }
}
