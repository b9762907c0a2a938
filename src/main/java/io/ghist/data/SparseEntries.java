package io.ghist.data;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import io.ghist.support.GHistException;
import io.ghist.support.Internal;
import io.ghist.support.Job;
import io.ghist.support.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Walks the entries of a matrix in either form, for the work that no back end needs to speed up.
 */
@Internal
public final class SparseEntries {
  /** Sees an entry whose row and column are in range. */
  public interface Visitor {
    void visit(long entry, long row, int column);
  }

  private static final int ENTRIES_PER_TASK = 1 << 18;

  private final SparseMatrix matrix;

  public SparseEntries(SparseMatrix matrix) {
    this.matrix = matrix;
  }

  /** Visits the entries {@code from} up to {@code to}, and throws at one that is out of range. */
  public void forEach(long from, long to, Visitor visitor) {
    switch (matrix.rowsOfEntries()) {
      case SparseMatrix.Pointers rows -> {
        long row = Math.max(0, rows.firstRowFrom(from) - 1);
        for (long entry = from; entry < to; row++) {
          for (long end = Math.min(to, rows.start(row + 1)); entry < end; entry++) {
            visit(entry, row, visitor);
          }
        }
      }
      case SparseMatrix.Indices rows -> {
        for (long entry = from; entry < to; entry++) {
          visit(entry, rows.indices().getAtIndex(JAVA_INT_UNALIGNED, entry), visitor);
        }
      }
    }
  }

  /** Returns the matrix with each column c moved to {@code positions[c]}, below {@code columns}. */
  public SparseMatrix renumber(int[] positions, int columns, Arena arena, Job job) {
    MemorySegment moved = NativeMemory.allocate(arena, matrix.indices().byteSize());
    inParallel(
        job, (entry, _, column) -> moved.setAtIndex(JAVA_INT_UNALIGNED, entry, positions[column]));
    int[] origins = new int[columns];
    for (int column = 0; column < positions.length; column++) {
      origins[positions[column]] = column;
    }
    SparseMatrix.Naming old = matrix.naming();
    SparseMatrix.Naming naming =
        new SparseMatrix.Naming(
            old.source(), old.firstRow(), column -> matrix.name(origins[column]));
    return new SparseMatrix(
        matrix.rowsOfEntries(), columns, moved, matrix.type(), matrix.values(), naming);
  }

  /** Returns one column in full. An absent entry is 0 or null. */
  public HostColumn column(int wanted, String name, Absent absent, Arena arena) {
    int size = matrix.type().bytes();
    MemorySegment values = arena.allocate(matrix.rows() * size, size);
    long[] present = new long[Math.toIntExact(Math.ceilDiv(matrix.rows(), Long.SIZE))];
    forEach(
        0,
        matrix.entries(),
        (entry, row, column) -> {
          if (column == wanted) {
            MemorySegment.copy(matrix.values(), entry * size, values, row * size, size);
            present[(int) (row / Long.SIZE)] |= 1L << row;
          }
        });
    MemorySegment validity = absent == Absent.ZERO ? null : MemorySegment.ofArray(present);
    return new HostColumn(
        name, matrix.type(), List.of(new HostColumn.Chunk(matrix.rows(), values, validity)));
  }

  /**
   * Words the first fault of a matrix in which a back end has noticed one. Finding it here makes
   * the message the same on every device.
   */
  public GHistException firstFault() {
    try {
      forEach(0, matrix.entries(), (_, _, _) -> {});
      if (matrix.rowsOfEntries() instanceof SparseMatrix.Pointers rows) {
        for (long row = 0; row < rows.count(); row++) {
          checkDistinct(rows.start(row), rows.start(row + 1));
        }
      } else {
        checkDistinct(0, matrix.entries());
      }
    } catch (GHistException fault) {
      return fault;
    }
    return new GHistException(matrix.naming().source() + " changed while it was being read");
  }

  private void checkDistinct(long from, long to) {
    long columns = matrix.columns();
    LongStream.Builder found = LongStream.builder();
    forEach(from, to, (_, row, column) -> found.add(row * columns + column));
    long[] cells = found.build().toArray();
    Arrays.sort(cells);
    for (int i = 1; i < cells.length; i++) {
      if (cells[i] == cells[i - 1]) {
        throw new GHistException(
            "%s has two entries in %s, column %s; keep one, or add them up"
                .formatted(
                    matrix.naming().source(),
                    row(cells[i] / columns),
                    matrix.name((int) (cells[i] % columns))));
      }
    }
  }

  private void inParallel(Job job, Visitor visitor) {
    long entries = matrix.entries();
    try {
      job.forEach(
          Math.toIntExact(Math.ceilDiv(entries, ENTRIES_PER_TASK)),
          task -> {
            long from = (long) task * ENTRIES_PER_TASK;
            forEach(from, Math.min(entries, from + ENTRIES_PER_TASK), visitor);
          });
    } catch (GHistException _) {
      throw firstFault();
    }
  }

  private void visit(long entry, long row, Visitor visitor) {
    int column = matrix.indices().getAtIndex(JAVA_INT_UNALIGNED, entry);
    if (row < 0 || row >= matrix.rows() || column < 0 || column >= matrix.columns()) {
      throw new GHistException(
          "%s has %d rows and %d columns, but entry %d lies in %s, column %d"
              .formatted(
                  matrix.naming().source(),
                  matrix.rows(),
                  matrix.columns(),
                  entry,
                  row(row),
                  column));
    }
    visitor.visit(entry, row, column);
  }

  private String row(long row) {
    long first = matrix.naming().firstRow();
    return "row " + (first + row) + " (counting from " + first + ")";
  }
}
