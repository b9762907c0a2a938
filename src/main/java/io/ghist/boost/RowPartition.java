package io.ghist.boost;

import io.ghist.index.GHistIndexMatrix;
import io.ghist.support.Job;
import java.util.Arrays;
import java.util.List;

/** Moves the rows of nodes to their children, within one array and in the order that they had. */
final class RowPartition {
  private static final int PIECE_ROWS = 1 << 14;
  private static final int BLOCK = 1 << 10;

  /** Writes 1 for each of some rows that goes left, and 0 for each other. */
  private interface Sides {
    void find(int[] rows, int from, int count, byte[] isLeft);
  }

  private final IndexRows index;
  private final ColumnCache cache;
  private final int[] lefts;
  private final int[] rights;

  RowPartition(IndexRows index) {
    this.index = index;
    lefts = new int[IndexRows.count(index.index)];
    rights = new int[lefts.length];
    cache = new ColumnCache(index.index);
  }

  /** Puts each node's left rows before its right ones, and returns where those start. */
  int[] divide(int[] rows, List<Range> nodes, List<Split> splits, Job job) {
    Pieces pieces = Pieces.of(nodes, PIECE_ROWS);
    int[] leftCounts = new int[pieces.nodes().length];
    Sides[] sides = new Sides[nodes.size()];
    Arrays.setAll(sides, node -> sides(splits.get(node), nodes.get(node).size(), job));
    pieces.forEach(
        job, (node, number, piece) -> leftCounts[number] = divide(rows, piece, sides[node]));
    int[] middles = nodes.stream().mapToInt(Range::from).toArray();
    int[] leftStarts = new int[leftCounts.length];
    for (int i = 0; i < leftCounts.length; i++) {
      leftStarts[i] = middles[pieces.nodes()[i]];
      middles[pieces.nodes()[i]] += leftCounts[i];
    }
    pieces.forEach(
        job,
        (node, number, piece) -> {
          int rightsBefore = piece.from() - leftStarts[number];
          System.arraycopy(lefts, piece.from(), rows, leftStarts[number], leftCounts[number]);
          System.arraycopy(
              rights,
              piece.from(),
              rows,
              middles[node] + rightsBefore,
              piece.size() - leftCounts[number]);
        });
    return middles;
  }

  /**
   * Writes a piece's rows from its own start on in the two spare arrays, and counts the left ones.
   */
  private int divide(int[] rows, Range piece, Sides sides) {
    byte[] isLeft = new byte[Math.min(BLOCK, piece.size())];
    int left = piece.from();
    for (int at = piece.from(), count; at < piece.to(); at += count) {
      count = Math.min(BLOCK, piece.to() - at);
      sides.find(rows, at, count, isLeft);
      left = deal(rows, at, count, isLeft, left, piece.from() + at - left);
    }
    return left - piece.from();
  }

  private Sides sides(Split split, int size, Job job) {
    byte[] column = cache.column(split.feature(), size, job);
    if (column == null) {
      return (rows, from, count, isLeft) -> {
        for (int i = 0; i < count; i++) {
          isLeft[i] =
              (byte) (split.goesLeft(index.index.bin(rows[from + i], split.feature())) ? 1 : 0);
        }
      };
    }
    byte[] byCode = new byte[1 << Byte.SIZE];
    int bins = index.bins(split.feature());
    for (int code = 0; code < byCode.length; code++) {
      byCode[code] = (byte) (split.goesLeft(code < bins ? code : GHistIndexMatrix.MISSING) ? 1 : 0);
    }
    return (rows, from, count, isLeft) -> {
      for (int i = 0; i < count; i++) {
        isLeft[i] = byCode[column[rows[from + i]] & 0xFF];
      }
    };
  }

  /** Each row is written to both sides and kept on one, since a branch would be a coin toss. */
  private int deal(int[] rows, int from, int count, byte[] isLeft, int leftAt, int rightAt) {
    int[] lefts = this.lefts;
    int[] rights = this.rights;
    int left = leftAt;
    int right = rightAt;
    for (int i = 0; i < count; i++) {
      int row = rows[from + i];
      int side = isLeft[i];
      lefts[left] = row;
      rights[right] = row;
      left += side;
      right += 1 - side;
    }
    return left;
  }
}
