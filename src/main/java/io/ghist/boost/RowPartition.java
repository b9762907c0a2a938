package io.ghist.boost;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.ghist.index.GHistIndexMatrix;
import io.ghist.support.Job;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Moves the rows of nodes to their children, within one array and in the order that they had. */
final class RowPartition {
  private static final int PIECE_ROWS = 1 << 14;
  private static final int BLOCK = 1 << 10;

  private final IndexRows index;
  private final int[] lefts;
  private final int[] rights;

  RowPartition(IndexRows index) {
    this.index = index;
    lefts = new int[IndexRows.count(index.index)];
    rights = new int[lefts.length];
  }

  /** Puts each node's left rows before its right ones, and returns where those start. */
  int[] divide(int[] rows, List<Range> nodes, List<Split> splits, Job job) {
    Pieces pieces = Pieces.of(nodes, PIECE_ROWS);
    int[] leftCounts = new int[pieces.nodes().length];
    pieces.forEach(
        job, (node, number, piece) -> leftCounts[number] = divide(rows, piece, splits.get(node)));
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
  private int divide(int[] rows, Range piece, Split split) {
    byte[] byCode = index.areBytes() ? sidesOfCodes(split) : null;
    byte[] isLeft = new byte[BLOCK];
    int left = piece.from();
    for (int at = piece.from(), count; at < piece.to(); at += count) {
      count = Math.min(BLOCK, piece.to() - at);
      int first = at;
      if (byCode != null) {
        index.forEachRun(
            rows,
            new Range(at, at + count),
            (chunk, from, to) ->
                look(
                    chunk,
                    split.feature(),
                    byCode,
                    rows,
                    new Range(from, to),
                    isLeft,
                    from - first));
      } else {
        for (int i = 0; i < count; i++) {
          isLeft[i] =
              (byte) (split.goesLeft(index.index.bin(rows[at + i], split.feature())) ? 1 : 0);
        }
      }
      left = deal(rows, at, count, isLeft, left, piece.from() + at - left);
    }
    return left - piece.from();
  }

  private byte[] sidesOfCodes(Split split) {
    byte[] sides = new byte[1 << Byte.SIZE];
    int bins = index.bins(split.feature());
    for (int code = 0; code < sides.length; code++) {
      sides[code] = (byte) (split.goesLeft(code < bins ? code : GHistIndexMatrix.MISSING) ? 1 : 0);
    }
    return sides;
  }

  private void look(
      GHistIndexMatrix.Chunk chunk,
      int feature,
      byte[] byCode,
      int[] rows,
      Range run,
      byte[] isLeft,
      int at) {
    MemorySegment cells = chunk.bins();
    long stride = index.features();
    long start = feature - chunk.firstRow() * stride;
    for (int i = 0, from = run.from(), count = run.size(); i < count; i++) {
      isLeft[at + i] = byCode[cells.get(JAVA_BYTE, start + rows[from + i] * stride) & 0xFF];
    }
  }

  /** Each row is written to both sides and kept on one, since a branch would be a coin toss. */
  private int deal(int[] rows, int from, int count, byte[] isLeft, int leftAt, int rightAt) {
    int left = leftAt;
    for (int i = 0; i < count; i++) {
      int row = rows[from + i];
      lefts[left] = row;
      rights[rightAt + i - (left - leftAt)] = row;
      left += isLeft[i];
    }
    return left;
  }
}
