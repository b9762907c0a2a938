package io.ghist.smile;

import io.ghist.GHist;
import io.ghist.format.CutsFile;
import io.ghist.index.ColumnBlocks;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HistogramCuts;
import io.ghist.support.Job;
import java.io.Serial;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import smile.data.DataFrame;
import smile.data.Tuple;
import smile.data.formula.Formula;
import smile.data.formula.Term;
import smile.data.transform.Transform;
import smile.data.type.StructField;
import smile.data.type.StructType;
import smile.data.vector.ValueVector;

/**
 * Replaces each feature's column by its bins, null where missing, and passes all other columns
 * through. A feature that a formula computes, such as {@code log(x)}, becomes a new last column.
 * The bins of categories are nominal. Immutable, thread-safe and serialisable.
 */
public final class GHistTransform implements Transform {
  @Serial private static final long serialVersionUID = 1;

  /** The fields of the output, and where among them each feature is. */
  private record Output(StructType schema, int[] positions) {}

  private record Saved(byte[] cuts, Term[] derived) implements Serializable {
    @Serial
    private Object readResolve() {
      HistogramCuts read = InMemory.read(cuts, CutsFile::read);
      return new GHistTransform(GHist.builder().build(), read, List.of(derived));
    }
  }

  private final transient FrameBinner binner;
  private final transient List<BinField> features;
  private final transient LastSchema<Output> outputs = new LastSchema<>(this::output);

  private GHistTransform(GHist ghist, HistogramCuts cuts, List<Term> derived) {
    binner = new FrameBinner(ghist, cuts, derived);
    features = cuts.features().stream().map(BinField::of).toList();
  }

  /** Finds the cuts of every column. */
  public static GHistTransform fit(DataFrame frame) {
    return fit(frame, GHist.builder().build());
  }

  /** Finds the cuts of the columns that the settings neither ignore nor carry. */
  public static GHistTransform fit(DataFrame frame, GHist ghist) {
    return new GHistTransform(ghist, ghist.cuts(SmileTables.of(frame)), List.of());
  }

  /** Finds the cuts of a formula's predictors. */
  public static GHistTransform fit(Formula formula, DataFrame frame) {
    return fit(formula, frame, GHist.builder().build());
  }

  /** As {@link #fit(Formula, DataFrame)}, with settings. */
  public static GHistTransform fit(Formula formula, DataFrame frame, GHist ghist) {
    HistogramCuts cuts = ghist.cuts(SmileTables.of(formula, frame));
    return new GHistTransform(ghist, cuts, Formulas.derived(formula, Fields.schema(frame), cuts));
  }

  /** Applies cuts that were found before, to the columns of their features' names. */
  public static GHistTransform of(HistogramCuts cuts) {
    return new GHistTransform(GHist.builder().build(), cuts, List.of());
  }

  /** Returns the cuts. */
  public HistogramCuts cuts() {
    return binner.cuts();
  }

  /** Bins a frame in one build. */
  @Override
  public DataFrame apply(DataFrame frame) {
    Output output = outputs.get(Fields.of(frame));
    ValueVector[] columns = frame.columns().toArray(new ValueVector[output.schema.length()]);
    try (GHistIndexMatrix index = binner.index(frame)) {
      Job job = Job.quiet();
      int rows = frame.size();
      BinVector[] vectors = new BinVector[features.size()];
      job.forEachInBatches(
          vectors.length,
          1 + Vectors.TASK_CELLS / (1 + rows),
          f ->
              vectors[f] = new BinVector(features.get(f).field(), rows, index.missingCount(f) > 0));
      ColumnBlocks.forEach(
          index, 0, rows, job, (f, at, bins, count) -> vectors[f].put((int) at, bins, count));
      for (int f = 0; f < vectors.length; f++) {
        columns[output.positions[f]] = vectors[f].finish();
      }
    }
    return new DataFrame(frame.index(), columns);
  }

  /** Bins one row, as {@link #apply(DataFrame)} would. */
  @Override
  public Tuple apply(Tuple tuple) {
    Output output = outputs.get(Fields.of(tuple));
    int[] bins = binner.bins(tuple);
    @Nullable Object[] values = new Object[output.schema.length()];
    for (int at = 0; at < tuple.length(); at++) {
      values[at] = tuple.get(at);
    }
    for (int f = 0; f < bins.length; f++) {
      values[output.positions[f]] = features.get(f).value(bins[f]);
    }
    return Tuple.of(output.schema, values);
  }

  @Override
  public Transform andThen(Transform after) {
    return new Chain(this, after);
  }

  @Override
  public Transform compose(Transform before) {
    return new Chain(before, this);
  }

  private Output output(StructType input) {
    List<StructField> fields = new ArrayList<>(input.fields());
    int[] positions = new int[features.size()];
    for (int f = 0; f < positions.length; f++) {
      StructField field = features.get(f).field();
      positions[f] = input.indexOf(field.name());
      if (positions[f] >= 0) {
        fields.set(positions[f], field);
      } else {
        positions[f] = fields.size();
        fields.add(field);
      }
    }
    return new Output(new StructType(fields), positions);
  }

  @Serial
  private Object writeReplace() {
    byte[] json = InMemory.write(cuts(), CutsFile::write);
    return new Saved(json, binner.derived().toArray(Term[]::new));
  }
}
