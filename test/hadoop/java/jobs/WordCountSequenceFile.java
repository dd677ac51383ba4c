package jobs;

import java.io.IOException;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;

/** examples/word-count-sequence-file.ts */
public final class WordCountSequenceFile extends ReferenceJob {
  public static final class Words extends Mapper<LongWritable, Text, Text, LongWritable> {
    private final LongWritable one = new LongWritable(1);
    private final Text word = new Text();

    @Override
    protected void map(LongWritable key, Text line, Context context) throws IOException, InterruptedException {
      for (String part : line.toString().split("\\s")) {
        word.set(part);
        context.write(word, one);
      }
    }
  }

  @Override
  protected void define(Job job) {
    job.setInputFormatClass(SequenceFileInputFormat.class);
    job.setMapperClass(Words.class);
    job.setReducerClass(LongSumReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(LongWritable.class);
  }

  public static void main(String[] args) throws Exception {
    new WordCountSequenceFile().launch(args);
  }
}
