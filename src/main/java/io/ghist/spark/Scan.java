package io.ghist.spark;

import java.util.List;
import java.util.Optional;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.columnar.DefaultCachedBatchSerializer;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.jdk.javaapi.CollectionConverters;

/** Some columns of a dataset. They are taken by position, since Spark would parse their names. */
final class Scan {
  private final List<NamedExpression> columns;
  private final QueryExecution query;

  Scan(Dataset<?> dataset, List<Integer> positions) {
    LogicalPlan all = dataset.queryExecution().commandExecuted();
    List<Attribute> attributes = List.copyOf(CollectionConverters.asJava(all.output()));
    columns = positions.stream().<NamedExpression>map(attributes::get).toList();
    query =
        org.apache.spark.sql.classic.Dataset.ofRows(
                dataset.queryExecution().sparkSession(),
                new Project(CollectionConverters.asScala(columns).toSeq(), all))
            .queryExecution();
  }

  /** Returns the rows as they come, in an object that Spark reuses. */
  JavaRDD<InternalRow> rows() {
    return query.toRdd().toJavaRDD();
  }

  /**
   * Returns the batches of a source that has just these columns in that form, as a cache or a
   * Parquet file has. Spark takes as long to turn them into rows as ghist takes to bin them.
   */
  Optional<JavaRDD<ColumnarBatch>> batches() {
    SparkPlan plan = query.executedPlan();
    while (plan instanceof WholeStageCodegenExec
        || plan instanceof ColumnarToRowExec
        || plan instanceof InputAdapter) {
      plan = plan.children().head();
    }
    boolean flat = columns.stream().allMatch(c -> c.toAttribute().dataType() instanceof AtomicType);
    boolean inOrder =
        CollectionConverters.asJava(plan.output()).stream()
            .map(Attribute::exprId)
            .toList()
            .equals(columns.stream().map(NamedExpression::exprId).toList());
    return flat && inOrder && (plan.supportsColumnar() || isColumnarCache(plan))
        ? Optional.of(plan.executeColumnar().toJavaRDD())
        : Optional.empty();
  }

  /**
   * Spark gives up on a cache's batches if any column of it has another type than a plain one, or
   * if there are more than its generated code can take. Only the columns that are read matter here.
   */
  private static boolean isColumnarCache(SparkPlan plan) {
    return plan instanceof InMemoryTableScanExec cache
        && plan.conf().cacheVectorizedReaderEnabled()
        && cache.relation().cacheBuilder().serializer()
            instanceof DefaultCachedBatchSerializer serializer
        && serializer.supportsColumnarOutput(plan.schema());
  }
}
