package io.ghist.format;

import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.SparseMatrix;
import io.ghist.support.Job;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An Arrow column of maps from index to number. It becomes a matrix when first asked to. */
final class MapColumn implements Supplier<SparseMatrix> {
  record Types(ColumnType key, ColumnType value) {
    /** Returns null unless the keys are integers and the values are numbers. */
    static @Nullable Types of(@Nullable ColumnType key, @Nullable ColumnType value) {
      return key == null || value == null || key.valueType().isFloat()
          ? null
          : new Types(key, value);
    }

    @Override
    public String toString() {
      return "map<" + key + ", " + value + ">";
    }
  }

  /**
   * The column in one batch. Its buffers are long enough, but their content is unchecked.
   *
   * @param maps the rows, whose values are int32 offsets into the keys and values
   */
  record Chunk(HostColumn.Chunk maps, HostColumn.Chunk keys, HostColumn.Chunk values) {}

  private final String source;
  private final Types types;
  private final List<Chunk> chunks;
  private final Arena arena;
  private final Job reading;
  private @Nullable SparseMatrix matrix;

  MapColumn(String source, Types types, List<Chunk> chunks, Arena arena, Job reading) {
    this.source = source;
    this.types = types;
    this.chunks = chunks;
    this.arena = arena;
    this.reading = reading;
  }

  long rows() {
    long rows = 0;
    for (Chunk chunk : chunks) {
      rows += chunk.maps.rows();
    }
    return rows;
  }

  @Override
  public synchronized SparseMatrix get() {
    if (matrix == null) {
      // The thread that asks, and can be interrupted, need not be the one that read the table.
      Job job = new Job(reading.threads(), reading.listener(), reading.memory());
      matrix = new MapEntries(source, types, chunks, arena, job).matrix();
    }
    return matrix;
  }
}
