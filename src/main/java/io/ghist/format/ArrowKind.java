package io.ghist.format;

import io.ghist.data.ColumnType;
import io.ghist.data.Unit;
import java.util.List;

/** An Arrow type, as far as reading it goes. */
sealed interface ArrowKind {
  /** Names what the type is read as. Parts of a column join if they agree in this. */
  String description();

  /** Returns how many buffers an array has of its own, not counting the data of string views. */
  default int buffers() {
    return 2;
  }

  /** Returns the types of the arrays inside an array. */
  default List<ArrowKind> children() {
    return List.of();
  }

  /** Returns the type once run-end encoding is undone. */
  default ArrowKind decoded() {
    return this;
  }

  /** A type that is read as one column of numbers. */
  sealed interface Scalar extends ArrowKind {
    ColumnType type();

    default Unit unit() {
      return Unit.NONE;
    }

    @Override
    default String description() {
      return unit() == Unit.NONE ? type().toString() : unit().toString();
    }
  }

  /** Numbers and times, which are stored as ghist reads them. */
  record Numbers(ColumnType type, Unit unit) implements Scalar {}

  record Booleans() implements Scalar {
    @Override
    public ColumnType type() {
      return ColumnType.UINT8;
    }

    @Override
    public Unit unit() {
      return Unit.BOOLEAN;
    }
  }

  record Decimals(int bytes, int scale) implements Scalar {
    @Override
    public ColumnType type() {
      return ColumnType.FLOAT64;
    }
  }

  record Nulls() implements Scalar {
    @Override
    public ColumnType type() {
      return ColumnType.FLOAT32;
    }

    @Override
    public String description() {
      return "null";
    }

    @Override
    public int buffers() {
      return 0;
    }
  }

  /** A type that is read as categories. */
  sealed interface Categorical extends ArrowKind {
    default boolean ordered() {
      return false;
    }

    @Override
    default String description() {
      return ordered() ? "ordered dictionary" : "text";
    }
  }

  record Strings(ColumnType offsets) implements Categorical {
    @Override
    public int buffers() {
      return 3;
    }
  }

  record StringViews() implements Categorical {}

  /** Positions in a dictionary, which comes apart from the batches. */
  record Coded(long id, ColumnType positions, ArrowKind values, boolean ordered)
      implements Categorical {}

  record Runs(Numbers ends, ArrowKind values) implements ArrowKind {
    @Override
    public String description() {
      return values.description();
    }

    @Override
    public int buffers() {
      return 0;
    }

    @Override
    public List<ArrowKind> children() {
      return List.of(ends, values);
    }

    @Override
    public ArrowKind decoded() {
      return values.decoded();
    }
  }

  /** Lists of one size, whose elements decode to a {@link Scalar}. */
  record Lists(int size, ArrowKind element) implements ArrowKind {
    @Override
    public String description() {
      return element.description() + "[" + size + "]";
    }

    @Override
    public int buffers() {
      return 1;
    }

    @Override
    public List<ArrowKind> children() {
      return List.of(element);
    }
  }

  record Maps(MapColumn.Types types) implements ArrowKind {
    @Override
    public String description() {
      return types.toString();
    }

    @Override
    public List<ArrowKind> children() {
      return List.of(new Entries(types));
    }
  }

  /** The struct around the keys and values of {@link Maps}. */
  record Entries(MapColumn.Types types) implements ArrowKind {
    @Override
    public String description() {
      return "Struct";
    }

    @Override
    public int buffers() {
      return 1;
    }

    @Override
    public List<ArrowKind> children() {
      return List.of(new Numbers(types.key(), Unit.NONE), new Numbers(types.value(), Unit.NONE));
    }
  }

  /** A type that is not read. */
  record Other(String description) implements ArrowKind {}
}
