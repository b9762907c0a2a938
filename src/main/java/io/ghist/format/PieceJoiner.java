package io.ghist.format;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.HostColumn.Chunk;
import io.ghist.data.NullMarks;
import io.ghist.data.TextNumbers;
import io.ghist.data.Unit;
import io.ghist.format.ColumnPieces.Form;
import io.ghist.support.Job;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes a column of its pieces, in their place: only those of another type are rewritten. */
final class PieceJoiner {
  private final String name;
  private final ColumnPages pages;
  private final int column;
  private final Job job;

  PieceJoiner(String name, ColumnPages pages, int column, Job job) {
    this.name = name;
    this.pages = pages;
    this.column = column;
    this.job = job;
  }

  HostColumn floats() {
    forEach(
        pages.slots(),
        piece -> {
          if (piece.form() != Form.FLOAT) {
            toFloats(piece);
          }
        });
    return new HostColumn(name, ColumnType.FLOAT64, chunks(ColumnType.FLOAT64));
  }

  /**
   * Joins integers in a unit that is at least as fine as that of any piece.
   *
   * @throws ArithmeticException if a value does not fit that unit
   */
  HostColumn integers(ColumnType type, Unit unit) {
    forEach(
        pages.slots(),
        piece -> {
          if (piece.form() == Form.UNIT && piece.unit() != unit) {
            scale(piece.numbers(), piece.unit().nanoseconds() / unit.nanoseconds());
          }
        });
    return new HostColumn(name, type, chunks(type)).meaning(unit);
  }

  /** Joins texts, or returns null if too many are distinct. */
  @Nullable HostColumn texts(TextNumbers texts) {
    return texts.column(name, chunks(ColumnType.INT32)).orElse(null);
  }

  /** Returns a chunk for each page. */
  private List<Chunk> chunks(ColumnType type) {
    List<ColumnPages.Slot> slots = pages.slots();
    List<Chunk> chunks = new ArrayList<>();
    for (int from = 0, to; from < slots.size(); from = to) {
      long rows = slots.get(from).rows();
      for (to = from + 1; to < slots.size() && slots.get(to).offset() > 0; to++) {
        rows += slots.get(to).rows();
      }
      NullMarks nulls = new NullMarks(rows, pages.memory());
      if (type != ColumnType.FLOAT64) {
        forEach(slots.subList(from, to), piece -> markMissing(piece, type, nulls));
      }
      chunks.add(nulls.chunk(slots.get(from).values(column, rows, type.bytes())));
    }
    return chunks;
  }

  private static void markMissing(Piece piece, ColumnType type, NullMarks nulls) {
    long[] missing = piece.missing();
    for (int i = 0; missing != null && i < missing.length; i++) {
      nulls.markAll(piece.slot().offset() + (long) i * Long.SIZE, missing[i]);
    }
    if (piece.form() == Form.EMPTY) {
      (type == ColumnType.INT32 ? piece.codes() : piece.numbers()).fill((byte) 0);
    }
  }

  private void forEach(List<ColumnPages.Slot> slots, Consumer<Piece> action) {
    for (ColumnPages.Slot slot : slots) {
      job.checkInterrupt();
      action.accept(new Piece(slot, column));
    }
  }

  private static void toFloats(Piece piece) {
    MemorySegment values = piece.numbers();
    long[] missing = piece.missing();
    for (int row = 0; row < piece.slot().rows(); row++) {
      long bits = values.getAtIndex(JAVA_LONG_UNALIGNED, row);
      boolean present = missing == null || (missing[row >>> 6] >>> row & 1) == 0;
      double value = bits < 0 && piece.form() == Form.UNSIGNED ? 2.0 * (bits >>> 1) : (double) bits;
      values.setAtIndex(JAVA_DOUBLE_UNALIGNED, row, present ? value : Double.NaN);
    }
  }

  private static void scale(MemorySegment values, long factor) {
    for (long at = 0; at < values.byteSize(); at += Long.BYTES) {
      long value = values.get(JAVA_LONG_UNALIGNED, at);
      values.set(JAVA_LONG_UNALIGNED, at, Math.multiplyExact(value, factor));
    }
  }
}
