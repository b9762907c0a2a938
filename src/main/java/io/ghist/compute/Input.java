package io.ghist.compute;

import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.KeyRange;
import io.ghist.data.Meaning;
import org.jspecify.annotations.Nullable;

/** The features that a back end works on, in either form. */
public sealed interface Input permits Features, SparseFeatures {
  long rows();

  /** Returns the number of features. */
  int count();

  /** Returns the number of values that the input holds, missing ones included. */
  long entries();

  /** Returns the size of the features in memory. */
  long bytes();

  String name(int feature);

  ColumnType type(int feature);

  Meaning meaning(int feature);

  /** Returns the keys that are missing in a feature besides its nulls and NaNs. */
  KeyRange missing(int feature);

  /** Returns each row's fixed-point weight as int64, or null if every row counts once. */
  @Nullable HostColumn weights();

  default boolean weighted() {
    return weights() != null;
  }

  /** Returns whether the cells of a feature for which there is no entry hold the value 0. */
  default boolean absentIsZero(int feature) {
    return false;
  }

  /** Returns the key of the value 0 in a feature. */
  default long zeroKey(int feature) {
    return type(feature).valueType().key(0);
  }
}
