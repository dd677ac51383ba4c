package oracle;

import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import jobs.ReferenceJob;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.CounterGroup;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.util.ReflectionUtils;

/** Runs a class of the jobs package on the local runner, and answers with its counters by display name. */
final class RunJob implements Command {
  String job;
  /** The inputs, then the output. */
  String[] paths;
  Map<String, String> config;

  @Override
  public Object run() throws Exception {
    Configuration conf = Local.conf(config);
    Class<? extends ReferenceJob> type = Class.forName("jobs." + job).asSubclass(ReferenceJob.class);
    try (Job running = ReflectionUtils.newInstance(type, conf).create(paths)) {
      if (!running.waitForCompletion(false)) throw new IOException(job + " failed");
      Map<String, Map<String, Long>> groups = new TreeMap<>();
      for (CounterGroup group : running.getCounters()) {
        Map<String, Long> counts = new TreeMap<>();
        for (Counter counter : group) counts.put(counter.getDisplayName(), counter.getValue());
        groups.put(group.getDisplayName(), counts);
      }
      return groups;
    }
  }
}
