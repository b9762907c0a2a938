package io.ghist.parts;

import io.ghist.support.GHistException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Collects the vectors of one block after another. */
final class VectorWriter {
  /** Few enough rows that they stay in the cache while each column takes its element. */
  private static final int TRANSPOSED_ROWS = 32;

  private final String column;
  private int width;
  private int[] ends = new int[256];
  private int[] indices = new int[256];
  private double[] values = new double[256];
  private int rows;
  private int entries;
  private boolean sparse;

  VectorWriter(String column) {
    this.column = column;
  }

  long bytes() {
    return (long) entries * Double.BYTES;
  }

  /** Adds a vector, which is dense if it has no positions. */
  void add(int size, int @Nullable [] positions, double[] elements) {
    checkSize(size);
    if (entries + elements.length > values.length) {
      values = Arrays.copyOf(values, 2 * (entries + elements.length));
      indices = Arrays.copyOf(indices, values.length);
    }
    if (rows == ends.length) {
      ends = Arrays.copyOf(ends, 2 * rows);
    }
    System.arraycopy(elements, 0, values, entries, elements.length);
    if (positions != null) {
      if (!sparse) {
        number(0, entries);
        sparse = true;
      }
      System.arraycopy(positions, 0, indices, entries, elements.length);
    } else if (sparse) {
      number(entries, entries + width);
    }
    entries += elements.length;
    ends[rows++] = entries;
  }

  /** Returns the vectors so far, and starts anew. */
  Vectors take() {
    Vectors taken =
        sparse
            ? new Vectors(
                width,
                Arrays.copyOf(ends, rows),
                Arrays.copyOf(indices, entries),
                Arrays.copyOf(values, entries))
            : new Vectors(width, new int[0], new int[0], byColumn());
    rows = 0;
    entries = 0;
    sparse = false;
    return taken;
  }

  private void checkSize(int size) {
    if (width == 0 && (size < 1 || size > Heading.MAX_WIDTH)) {
      throw new GHistException(
          "column '%s' has a vector of %d elements, but a vector can have 1 to %d"
              .formatted(column, size, Heading.MAX_WIDTH));
    }
    if (width != 0 && size != width) {
      throw Vectors.uneven(column, width, size);
    }
    width = size;
  }

  /** Gives dense rows the indices that they need only beside a sparse one. */
  private void number(int from, int to) {
    for (int start = from; start < to; start += width) {
      for (int element = 0; element < width; element++) {
        indices[start + element] = element;
      }
    }
  }

  private double[] byColumn() {
    double[] columns = new double[entries];
    for (int from = 0; from < rows; from += TRANSPOSED_ROWS) {
      int to = Math.min(rows, from + TRANSPOSED_ROWS);
      for (int element = 0; element < width; element++) {
        for (int row = from; row < to; row++) {
          columns[element * rows + row] = values[row * width + element];
        }
      }
    }
    return columns;
  }
}
