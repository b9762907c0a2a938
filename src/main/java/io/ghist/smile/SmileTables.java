package io.ghist.smile;

import io.ghist.data.SparseMatrix;
import io.ghist.data.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import smile.data.DataFrame;
import smile.data.SampleInstance;
import smile.data.SparseDataset;
import smile.data.formula.Formula;
import smile.data.formula.Term;
import smile.data.type.DataType;
import smile.data.type.StructField;
import smile.data.type.StructType;
import smile.data.vector.ValueVector;

/**
 * Copies Smile's data into a {@link Table}, which every method of {@link io.ghist.GHist} takes.
 *
 * {@snippet :
 * try (GHistIndexMatrix index = ghist.index(SmileTables.of(Formula.lhs("y"), frame))) {
 *   int bin = index.bin(row, feature);
 * }
 * }
 *
 * <p>Strings, chars, and nominal and ordinal columns are categorical. A category is the text of its
 * level, so scales that number the same levels differently bin alike.
 */
public final class SmileTables {
  private static final String SPARSE_LABEL = "label";

  private SmileTables() {}

  /** Returns all columns of a frame. */
  public static Table of(DataFrame frame) {
    return Vectors.table(frame.columns(), null);
  }

  /**
   * Returns a formula's predictors as features, named as Smile names them, and its response as the
   * label. The frame may lack the response if saved cuts are applied to it.
   */
  public static Table of(Formula formula, DataFrame frame) {
    StructType schema = Fields.schema(frame);
    List<ValueVector> vectors = new ArrayList<>();
    Formulas.bind(Formulas.predictors(formula, schema), schema)
        .values()
        .forEach(feature -> vectors.add(Formulas.evaluate(feature, frame)));
    Term response = formula.response();
    if (response == null) {
      return Vectors.table(vectors, null);
    }
    if (response.variables().stream().anyMatch(name -> schema.indexOf(name) < 0)) {
      return Vectors.table(vectors, response.toString());
    }
    vectors.add(Formulas.evaluate(Formulas.response(formula, schema), frame));
    return Vectors.table(vectors, vectors.getLast().name());
  }

  /**
   * Returns sparse features named "0", "1" and so on. The instances' targets, if they have any, are
   * the label, named "label".
   */
  public static Table of(SparseDataset<?> dataset) {
    SparseMatrix matrix = matrix(dataset);
    @Nullable Object[] targets = dataset.stream().map(SampleInstance::y).toArray();
    Object first = Arrays.stream(targets).filter(Objects::nonNull).findFirst().orElse(null);
    if (first == null) {
      return Table.of(matrix);
    }
    StructField field = new StructField(SPARSE_LABEL, DataType.of(first.getClass()));
    return new Table(
        "the dataset",
        List.of(Vectors.column(Vectors.boxed(field, targets))),
        List.of(),
        Table.of(matrix).sparse(),
        new Table.Marks(SPARSE_LABEL, null));
  }

  private static SparseMatrix matrix(SparseDataset<?> dataset) {
    int[] pointers = new int[dataset.size() + 1];
    for (int row = 0; row < dataset.size(); row++) {
      pointers[row + 1] = Math.addExact(pointers[row], dataset.get(row).x().size());
    }
    int[] indices = new int[pointers[dataset.size()]];
    double[] values = new double[indices.length];
    int[] next = {0};
    for (int row = 0; row < dataset.size(); row++) {
      dataset
          .get(row)
          .x()
          .forEach(
              (index, value) -> {
                indices[next[0]] = index;
                values[next[0]++] = value;
              });
    }
    return SparseMatrix.csr(dataset.ncol(), pointers, indices, values);
  }
}
