package io.ghist.format;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.HostColumn.Chunk;
import io.ghist.data.TextPart;
import io.ghist.data.Unit;
import io.ghist.format.ColumnPieces.Form;
import io.ghist.format.ColumnPieces.Piece;
import io.ghist.support.Job;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a column of its pieces, in their place: only those of another type are rewritten. */
final class PieceJoiner {
  private PieceJoiner() {}

  static HostColumn floats(String name, List<Piece> pieces) {
    for (Piece piece : pieces) {
      if (piece.form() != Form.FLOAT) {
        toFloats(piece);
      }
    }
    return new HostColumn(name, ColumnType.FLOAT64, chunks(pieces, ColumnType.FLOAT64));
  }

  /**
   * Joins integers in a unit that is at least as fine as that of any piece.
   *
   * @throws ArithmeticException if a value does not fit that unit
   */
  static HostColumn integers(String name, ColumnType type, Unit unit, List<Piece> pieces) {
    for (Piece piece : pieces) {
      if (piece.form() == Form.UNIT && piece.unit() != unit) {
        scale(values(piece), piece.unit().nanoseconds() / unit.nanoseconds());
      }
    }
    return new HostColumn(name, type, chunks(pieces, type)).meaning(unit);
  }

  /** Joins texts, or returns null if too many are distinct. */
  static @Nullable HostColumn texts(String name, List<Piece> pieces, Job job) {
    List<ColumnPieces> owners =
        pieces.stream().filter(p -> p.form() == Form.TEXT).map(Piece::owner).distinct().toList();
    List<TextPart> parts = owners.stream().map(owner -> owner.text().part()).toList();
    HostColumn joined = TextPart.join(name, parts, false, job).orElse(null);
    if (joined == null) {
      return null;
    }
    List<Chunk> byOwner = joined.chunks();
    List<Chunk> chunks = new ArrayList<>();
    for (Piece piece : pieces) {
      int rows = piece.slot().rows();
      if (piece.form() == Form.EMPTY) {
        // Its values are zeros, which also make a bitmap of nulls.
        chunks.add(new Chunk(rows, values(piece), values(piece)));
      } else {
        Chunk all = byOwner.get(owners.indexOf(piece.owner()));
        long from = piece.textRow();
        MemorySegment validity = all.validity();
        chunks.add(
            new Chunk(
                rows,
                all.values().asSlice(from * Integer.BYTES, (long) rows * Integer.BYTES),
                validity == null ? null : validity.asSlice(from / Byte.SIZE)));
      }
    }
    return new HostColumn(name, ColumnType.INT32, chunks).meaning(joined.meaning());
  }

  /** Returns a chunk for each page. */
  private static List<Chunk> chunks(List<Piece> pieces, ColumnType type) {
    List<Chunk> chunks = new ArrayList<>();
    for (int from = 0, to; from < pieces.size(); from = to) {
      Piece first = pieces.get(from);
      long rows = first.slot().rows();
      for (to = from + 1; to < pieces.size() && pieces.get(to).slot().offset() > 0; to++) {
        rows += pieces.get(to).slot().rows();
      }
      MemorySegment values = first.slot().values(first.owner().index(), rows);
      boolean nan = type == ColumnType.FLOAT64;
      chunks.add(new Chunk(rows, values, nan ? null : validity(pieces.subList(from, to), rows)));
    }
    return chunks;
  }

  private static @Nullable MemorySegment validity(List<Piece> page, long rows) {
    long[] words = null;
    for (Piece piece : page) {
      long[] missing = piece.missing();
      for (int i = 0; missing != null && i < missing.length; i++) {
        if (words == null) {
          words = new long[(int) (rows / Long.SIZE) + 2];
          Arrays.fill(words, -1);
        }
        long offset = piece.slot().offset();
        int word = (int) (offset / Long.SIZE) + i;
        words[word] &= ~(missing[i] << offset);
        words[word + 1] &= ~(missing[i] >>> 1 >>> ~offset);
      }
    }
    return words == null ? null : MemorySegment.ofArray(words);
  }

  private static void toFloats(Piece piece) {
    MemorySegment values = values(piece);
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

  private static MemorySegment values(Piece piece) {
    return piece.slot().values(piece.owner().index(), piece.slot().rows());
  }
}
