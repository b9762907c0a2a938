package io.ghist.format;

import io.ghist.data.TextPart;
import java.util.ArrayList;
import java.util.List;

/**
 * The blocks of a text column that one thread has read. They share one {@link TextPart}, so a text
 * is stored and examined once per thread, not once per block.
 */
final class TextCells {
  private final TextPart part = new TextPart(0);
  private final Census census = new Census();
  private final List<Census.Tally> tallyOfCode = new ArrayList<>();
  private int rows;
  private int last = TextPart.NULL;

  /** Adds a block, and returns its first row in the part: a multiple of 8, for slicing a bitmap. */
  int add(CsvBlock block, ColumnPlan plan, CellKinds kinds) {
    for (; rows % Byte.SIZE != 0; rows++) {
      part.add(last);
    }
    int start = rows;
    int count = block.rows().rows();
    for (int row = 0; row < count; row++) {
      addCell(block, row, plan.column(), plan.spelling(), kinds);
    }
    rows = Math.addExact(rows, count);
    return start;
  }

  TextPart part() {
    return part;
  }

  Census census() {
    return census;
  }

  private void addCell(CsvBlock block, int row, int column, Spelling spelling, CellKinds kinds) {
    byte[] bytes = block.rows().bytes();
    int at = 2 * (row * block.width() + column);
    int from = block.rows().bounds()[at];
    int to = block.rows().bounds()[at + 1];
    if (spelling.isMissing(bytes, from, to)) {
      last = TextPart.NULL;
    } else if (part.isOverfull()) {
      // The column is lost, but the census still tells whether a stray word is to blame.
      census.meet(kinds.of(bytes, from, to), block, row, column).count();
      return;
    } else {
      last = part.intern(bytes, from, to);
      if (last == tallyOfCode.size()) {
        tallyOfCode.add(census.meet(kinds.of(bytes, from, to), block, row, column));
      }
      tallyOfCode.get(last).count();
    }
    part.add(last);
  }
}
