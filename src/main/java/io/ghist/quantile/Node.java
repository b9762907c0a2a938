package io.ghist.quantile;

import static java.util.Objects.requireNonNull;

import io.ghist.data.KeyRange;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A range of keys in a {@link Distribution}. A round divides it into cells. */
final class Node {
  private static final long UNKNOWN = -1;
  private static final int[] NONE = {};

  private final KeyRange keys;
  private final long rows;
  private final long start;
  private final long expectedEnd;
  private @Nullable Division division;
  private long[] ends = {};
  private int from;
  private int to;
  private int cursor;
  private @Nullable Node @Nullable [] children;

  /** The rule asks for the heavy cells again and again, and mostly these are still all of them. */
  private int[] heaviest = NONE;

  private long heaviestOther = Long.MAX_VALUE;

  /** Makes a root for a column, whose missing entries count among {@code rows}. */
  Node(KeyRange keys, long rows) {
    this(keys, rows, 0, UNKNOWN);
  }

  private Node(KeyRange keys, long rows, long start, long expectedEnd) {
    this.expectedEnd = expectedEnd;
    this.keys = keys;
    this.rows = rows;
    this.start = start;
  }

  /**
   * Takes as cells the entries {@code from} up to {@code to} of a division, and turns their weights
   * into end positions in place. Many nodes share one answer's arrays in this way.
   */
  void divide(Division division, long[] weights, int from, int to) {
    this.division = division;
    this.from = from;
    this.to = to;
    cursor = from;
    ends = weights;
    long position = start;
    for (int i = from; i < to; i++) {
      position += weights[i];
      weights[i] = position;
    }
  }

  KeyRange keys() {
    return keys;
  }

  long rows() {
    return rows;
  }

  long start() {
    return start;
  }

  /** Returns the position after the last cell. */
  long end() {
    return startOf(to);
  }

  /** Returns whether the cells weigh what the parent's cell did. */
  boolean addsUp() {
    return expectedEnd == UNKNOWN || expectedEnd == end();
  }

  boolean hasCells() {
    return division != null;
  }

  /** Returns the cell that holds a position, walking there from the last one found. */
  int find(long position) {
    int index = cursor;
    // Among distinct values of weight 1 the cell lies as far ahead as the position does.
    long guess = index + 1 + position - ends[index];
    if (guess > index && guess < to && ends[(int) guess - 1] == position) {
      index = (int) guess;
    }
    while (index > from && ends[index - 1] > position) {
      index--;
    }
    while (ends[index] <= position) {
      index++;
    }
    cursor = index;
    return index;
  }

  @Nullable Division division() {
    return division;
  }

  private Cell cell(int index) {
    KeyRange range = keysOf(index);
    return new Cell(startOf(index), ends[index], range.low() == range.high(), range.low());
  }

  @Nullable Node child(int index) {
    return children == null ? null : children[index - from];
  }

  Node addChild(int index) {
    if (children == null) {
      children = new Node[to - from];
    }
    long cellStart = startOf(index);
    long cellRows = requireNonNull(division).rows(index, ends[index] - cellStart);
    Node child = new Node(keysOf(index), cellRows, cellStart, ends[index]);
    children[index - from] = child;
    return child;
  }

  void collectHeavierThan(long weight, List<Cell> cells) {
    if (weight < heaviestOther) {
      findHeavierThan(weight);
    }
    for (int i : heaviest) {
      if (ends[i] - startOf(i) > weight) {
        Node child = child(i);
        if (child != null && child.hasCells()) {
          child.collectHeavierThan(weight, cells);
        } else {
          cells.add(cell(i));
        }
      }
    }
  }

  private void findHeavierThan(long weight) {
    IntStream.Builder found = IntStream.builder();
    long[] ends = this.ends;
    long other = 0;
    long previous = start;
    for (int i = from; i < to; previous = ends[i++]) {
      long own = ends[i] - previous;
      if (own > other) {
        if (own > weight) {
          found.add(i);
        } else {
          other = own;
        }
      }
    }
    heaviest = found.build().toArray();
    heaviestOther = other;
  }

  long startOf(int index) {
    return index == from ? start : ends[index - 1];
  }

  KeyRange keysOf(int index) {
    return requireNonNull(division).keys(index, keys);
  }
}
