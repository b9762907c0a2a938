package io.ghist.compute;

import io.ghist.data.Column;
import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.KeyRange;
import io.ghist.data.Meaning;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The dense input of a back end.
 *
 * @param list at least one feature
 * @param weights each row's fixed-point weight as int64, or null if every row counts once
 */
public record Features(List<Feature> list, @Nullable HostColumn weights) implements Input {
  /** A column, and the keys that are missing in it besides its nulls and NaNs. */
  public record Feature(Column column, KeyRange missing) {
    public ColumnType type() {
      return column.type();
    }
  }

  public Feature get(int feature) {
    return list.get(feature);
  }

  @Override
  public int count() {
    return list.size();
  }

  @Override
  public long rows() {
    return list.getFirst().column.rows();
  }

  @Override
  public long entries() {
    return rows() * count();
  }

  @Override
  public long bytes() {
    return rows() * rowBytes();
  }

  @Override
  public String name(int feature) {
    return get(feature).column.name();
  }

  @Override
  public ColumnType type(int feature) {
    return get(feature).type();
  }

  @Override
  public Meaning meaning(int feature) {
    return get(feature).column.meaning();
  }

  @Override
  public KeyRange missing(int feature) {
    return get(feature).missing;
  }

  /** Returns the size of one row's values. */
  public long rowBytes() {
    return list.stream().mapToLong(feature -> feature.type().bytes()).sum();
  }
}
