package oracle;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.hadoop.util.ReflectionUtils;

/** The splits that an input format makes of a file, each with its keys and values as text. */
final class TextSplits implements Command {
  String format;
  String path;
  Map<String, String> config;

  private record Split(long start, long end, List<List<String>> records) {}

  @Override
  public Object run() throws Exception {
    Job job = Job.getInstance(Local.conf(config));
    FileInputFormat.setInputPaths(job, Local.path(path));
    Configuration conf = job.getConfiguration();
    Class<?> type = Class.forName(FileInputFormat.class.getPackageName() + "." + format);
    FileInputFormat<?, ?> input = (FileInputFormat<?, ?>) ReflectionUtils.newInstance(type, conf);
    TaskAttemptContext context = new TaskAttemptContextImpl(conf, new TaskAttemptID());

    List<Split> splits = new ArrayList<>();
    for (InputSplit split : input.getSplits(job)) {
      List<List<String>> records = new ArrayList<>();
      try (RecordReader<?, ?> reader = input.createRecordReader(split, context)) {
        reader.initialize(split, context);
        while (reader.nextKeyValue()) {
          records.add(List.of(reader.getCurrentKey().toString(), reader.getCurrentValue().toString()));
        }
      }
      long start = ((FileSplit) split).getStart();
      splits.add(new Split(start, start + split.getLength(), records));
    }
    return splits;
  }
}
