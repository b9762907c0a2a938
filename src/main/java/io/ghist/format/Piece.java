package io.ghist.format;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.ghist.data.Unit;
import io.ghist.format.ColumnPieces.Form;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A view of the cells of one column in one block. A large file has millions of these, so all that
 * is known of one lies in its slot, off the heap.
 */
record Piece(ColumnPages.Slot slot, int column) {
  private static final Form[] FORMS = Form.values();
  private static final Unit[] UNITS = Unit.values();
  private static final int UNIT_SHIFT = 8;
  private static final long HAS_MISSING = 1L << 16;

  /** Takes a bit per row, set if it is missing; null if none is, or if NaN marks them. */
  @SuppressWarnings("EnumOrdinal") // Read back by the same process.
  void describe(Form form, Unit unit, long @Nullable [] missing) {
    MemorySegment notes = slot.notes(column);
    long word = form.ordinal() | (long) unit.ordinal() << UNIT_SHIFT;
    notes.set(JAVA_LONG_UNALIGNED, 0, missing == null ? word : word | HAS_MISSING);
    if (missing != null) {
      int words = Math.ceilDiv(slot.rows(), Long.SIZE);
      MemorySegment.copy(missing, 0, notes, JAVA_LONG_UNALIGNED, Long.BYTES, words);
    }
  }

  Form form() {
    return FORMS[(byte) word()];
  }

  Unit unit() {
    return UNITS[(byte) (word() >> UNIT_SHIFT)];
  }

  long @Nullable [] missing() {
    return (word() & HAS_MISSING) == 0
        ? null
        : slot.notes(column).asSlice(Long.BYTES).toArray(JAVA_LONG_UNALIGNED);
  }

  MemorySegment numbers() {
    return slot.values(column, slot.rows(), Long.BYTES);
  }

  /**
   * Returns the place of the codes of texts. It overlaps the numbers of other pieces, but a column
   * that has both is read again.
   */
  MemorySegment codes() {
    return slot.values(column, slot.rows(), Integer.BYTES);
  }

  private long word() {
    return slot.notes(column).get(JAVA_LONG_UNALIGNED, 0);
  }
}
