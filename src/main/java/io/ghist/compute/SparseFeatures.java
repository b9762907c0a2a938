package io.ghist.compute;

import io.ghist.data.Absent;
import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.KeyRange;
import io.ghist.data.Meaning;
import io.ghist.data.SparseEntries;
import io.ghist.data.SparseMatrix;
import io.ghist.data.Unit;
import io.ghist.support.GHistException;
import io.ghist.support.Job;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The sparse input of a back end. Column f of the matrix is feature f. Columns past the features
 * are left out, and features past the columns have no entries.
 */
public record SparseFeatures(
    SparseMatrix matrix,
    int count,
    IntFunction<String> names,
    IntFunction<KeyRange> missingKeys,
    Absent absent,
    @Nullable HostColumn weights)
    implements Input {
  /** Returns the number of features or of columns, whichever is larger. */
  public int width() {
    return Math.max(count, matrix.columns());
  }

  @Override
  public long rows() {
    return matrix.rows();
  }

  @Override
  public long entries() {
    return matrix.entries();
  }

  @Override
  public long bytes() {
    return matrix.byteSize();
  }

  @Override
  public String name(int feature) {
    return names.apply(feature);
  }

  @Override
  public ColumnType type(int feature) {
    return matrix.type();
  }

  @Override
  public Meaning meaning(int feature) {
    return Unit.NONE;
  }

  @Override
  public KeyRange missing(int feature) {
    return missingKeys.apply(feature);
  }

  @Override
  public boolean absentIsZero(int feature) {
    return absent == Absent.ZERO && !missing(feature).contains(zeroKey(feature));
  }

  /** Returns the error for a matrix in which a back end has noticed a bad index or a repeat. */
  public GHistException fault(Job job) {
    return new SparseEntries(matrix).firstFault(job);
  }
}
