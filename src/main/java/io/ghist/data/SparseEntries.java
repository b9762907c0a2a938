package io.ghist.data;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.ghist.support.GHistException;
import io.ghist.support.Internal;
import io.ghist.support.Job;
import io.ghist.support.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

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
    MemorySegment present = arena.allocate(Math.ceilDiv(matrix.rows(), Byte.SIZE));
    inTurn(
        Job.quiet(),
        (entry, row, column) -> {
          if (column == wanted) {
            MemorySegment.copy(matrix.values(), entry * size, values, row * size, size);
            long at = row / Byte.SIZE;
            present.set(
                JAVA_BYTE, at, (byte) (present.get(JAVA_BYTE, at) | 1 << (row % Byte.SIZE)));
          }
        });
    MemorySegment validity = absent == Absent.ZERO ? null : present;
    return new HostColumn(
        name, matrix.type(), List.of(new HostColumn.Chunk(matrix.rows(), values, validity)));
  }

  /**
   * Words the first fault of a matrix in which a back end has noticed one. Finding it here makes
   * the message the same on every device.
   */
  public GHistException firstFault(Job job) {
    try (Arena arena = job.memory().newArena()) {
      inTurn(job, (_, _, _) -> {});
      if (matrix.rowsOfEntries() instanceof SparseMatrix.Pointers rows) {
        checkDistinct(rows, matrix.indices(), job);
      } else {
        MemorySegment columns = NativeMemory.allocate(arena, matrix.indices().byteSize());
        checkDistinct(sortByRow(columns, arena, job), columns, job);
      }
    } catch (GHistException fault) {
      return fault;
    }
    return new GHistException(matrix.naming().source() + " changed while it was being read");
  }

  /** Fills {@code columns} with those of the entries, row by row. */
  private SparseMatrix.Pointers sortByRow(MemorySegment columns, Arena arena, Job job) {
    // Row r is counted in place r + 2, and filling moves its start in place r + 1 to its end.
    MemorySegment places = arena.allocate(JAVA_LONG, matrix.rows() + 2);
    inTurn(job, (_, row, _) -> add(places, row + 2, 1));
    for (long at = 2; at <= matrix.rows(); at++) {
      job.checkInterrupt();
      add(places, at + 1, places.getAtIndex(JAVA_LONG, at));
    }
    inTurn(
        job,
        (_, row, column) -> {
          columns.setAtIndex(JAVA_INT_UNALIGNED, places.getAtIndex(JAVA_LONG, row + 1), column);
          add(places, row + 1, 1);
        });
    return new SparseMatrix.Pointers(places.asSlice(0, (matrix.rows() + 1) * Long.BYTES));
  }

  private static void add(MemorySegment numbers, long at, long more) {
    numbers.setAtIndex(JAVA_LONG, at, numbers.getAtIndex(JAVA_LONG, at) + more);
  }

  private void checkDistinct(SparseMatrix.Pointers rows, MemorySegment columns, Job job) {
    long[] seen = new long[Math.ceilDiv(matrix.columns(), Long.SIZE)];
    for (long row = 0; row < rows.count(); row++) {
      job.checkInterrupt();
      long from = rows.start(row);
      long to = rows.start(row + 1);
      int least = Integer.MAX_VALUE;
      for (long entry = from; entry < to; entry++) {
        int column = columns.getAtIndex(JAVA_INT_UNALIGNED, entry);
        if ((seen[column / Long.SIZE] >>> column & 1) != 0) {
          least = Math.min(least, column);
        }
        seen[column / Long.SIZE] |= 1L << column;
      }
      if (least != Integer.MAX_VALUE) {
        throw new GHistException(
            "%s has two entries in %s, column %s; keep one, or add them up"
                .formatted(matrix.naming().source(), row(row), matrix.name(least)));
      }
      for (long entry = from; entry < to; entry++) {
        seen[columns.getAtIndex(JAVA_INT_UNALIGNED, entry) / Long.SIZE] = 0;
      }
    }
  }

  private void inTurn(Job job, Visitor visitor) {
    for (long from = 0; from < matrix.entries(); from += ENTRIES_PER_TASK) {
      job.checkInterrupt();
      forEach(from, Math.min(matrix.entries(), from + ENTRIES_PER_TASK), visitor);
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
      throw firstFault(job);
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
