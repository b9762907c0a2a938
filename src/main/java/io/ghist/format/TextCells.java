package io.ghist.format;

import io.ghist.data.TextNumbers;
import io.ghist.data.TextPart;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The cells of a text column that one thread has read. It examines each distinct text once. */
final class TextCells {
  private final TextNumbers texts;
  private final Census census = new Census();

  /** Each text's place in {@link #tallies}, or 0 if this thread has not met it. */
  private byte[] kindOfCode = {};

  private final Census.@Nullable Tally[] tallies =
      new Census.Tally[CellKinds.Kind.values().length + 1];

  TextCells(TextNumbers texts) {
    this.texts = texts;
  }

  Census census() {
    return census;
  }

  /** Counts a cell, and returns its code or {@link TextPart#NULL}. */
  @SuppressWarnings("EnumOrdinal") // A byte per text takes a quarter of a reference.
  int code(CsvBlock block, int row, ColumnPlan plan, CellKinds kinds) {
    byte[] bytes = block.rows().bytes();
    int at = 2 * (row * block.width() + plan.column());
    int from = block.rows().bounds()[at];
    int to = block.rows().bounds()[at + 1];
    if (plan.spelling().isMissing(bytes, from, to)) {
      return TextPart.NULL;
    }
    int code = texts.intern(bytes, from, to);
    if (code >= kindOfCode.length) {
      kindOfCode = Arrays.copyOf(kindOfCode, 2 * code + 1);
    }
    // An overfull column is lost, but the census still tells whether a stray word is to blame.
    Census.Tally tally = texts.isOverfull() ? null : tallies[kindOfCode[code]];
    if (tally == null) {
      CellKinds.Kind kind = kinds.of(bytes, from, to);
      tally = census.meet(kind, block, row, plan.column());
      kindOfCode[code] = (byte) (kind.ordinal() + 1);
      tallies[kindOfCode[code]] = tally;
    }
    tally.count();
    return code;
  }
}
