import java.util.Arrays;
import java.util.Collections;
import java.util.StringTokenizer;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import scala.Tuple2;

/** Usage: SparkJobs JOB INPUT OUTPUT PARTITIONS. Unlike MapReduce, Spark is not asked to sort its output. */
public final class SparkJobs {
  private SparkJobs() {}

  public static void main(String[] args) {
    try (JavaSparkContext spark = new JavaSparkContext(new SparkConf())) {
      define(spark, args[0], args[1], Integer.parseInt(args[3])).saveAsTextFile(args[2]);
    }
  }

  private static JavaRDD<String> define(JavaSparkContext spark, String job, String input, int partitions) {
    return switch (job) {
      case "WordCount" -> lines(spark.textFile(input)
          .flatMap(line -> Collections.list(new StringTokenizer(line)).iterator())
          .mapToPair(word -> new Tuple2<>((String) word, 1))
          .reduceByKey(Integer::sum, partitions));
      case "WordCountAsText" -> countWithoutCombining(spark, input, " ", partitions);
      case "WordCountSequenceFile" -> countWithoutCombining(spark, input, "\\s", partitions);
      case "Dedup" -> spark.textFile(input).distinct(partitions);
      default -> throw new IllegalArgumentException("Unknown job " + job);
    };
  }

  /** groupByKey sends every pair through the shuffle, as a job with no combiner does. */
  private static JavaRDD<String> countWithoutCombining(
      JavaSparkContext spark, String input, String separator, int partitions) {
    return lines(spark.sequenceFile(input, LongWritable.class, Text.class)
        .flatMap(record -> Arrays.asList(record._2().toString().split(separator)).iterator())
        .mapToPair(word -> new Tuple2<>(word, 1))
        .groupByKey(partitions)
        .mapValues(ones -> {
          int total = 0;
          for (int one : ones) total += one;
          return total;
        }));
  }

  private static JavaRDD<String> lines(JavaPairRDD<String, Integer> counts) {
    return counts.map(count -> count._1() + "\t" + count._2());
  }
}
