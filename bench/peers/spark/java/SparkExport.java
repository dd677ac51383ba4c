import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Usage: SparkExport json|parquet INPUT OUTPUT, for a file of LongWritable and Text. */
public final class SparkExport {
  private SparkExport() {}

  public static void main(String[] args) {
    SparkSession session = SparkSession.builder().getOrCreate();
    JavaRDD<Row> rows = JavaSparkContext.fromSparkContext(session.sparkContext())
        .sequenceFile(args[1], LongWritable.class, Text.class)
        .map(record -> RowFactory.create(record._1().get(), record._2().toString()));
    StructType schema =
        new StructType().add("key", DataTypes.LongType, false).add("value", DataTypes.StringType, false);
    session.createDataFrame(rows, schema).write().format(args[0]).save(args[2]);
    session.stop();
  }
}
