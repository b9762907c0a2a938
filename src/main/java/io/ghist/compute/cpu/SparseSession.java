package io.ghist.compute.cpu;

import io.ghist.compute.Binned;
import io.ghist.compute.Binning;
import io.ghist.compute.SparseFeatures;
import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.KeyRange;
import io.ghist.index.RawBins;
import io.ghist.index.SparseWriter;
import io.ghist.support.Job;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns sparse rows into columns, in one more copy of the values. A column's cuts and table are
 * then in the cache while its entries need them, and the rows collect their bins at the end.
 */
final class SparseSession extends CpuSession {
  private final SparseFeatures input;
  private final Arena arena;
  private final CompressedRows rows;
  private final boolean ordered;
  private final Scatter byColumn;
  private final HostColumn values;
  private final @Nullable HostColumn weights;

  /** Takes ownership of an arena for its copies. */
  SparseSession(SparseFeatures input, Arena arena, Job job) {
    super(input, job);
    this.input = input;
    this.arena = arena;
    rows = CompressedRows.of(input, arena, job);
    RowCheck[] checks = new RowCheck[rows.parts()];
    job.forEach(
        checks.length,
        part -> {
          checks[part] = new RowCheck(input);
          rows.read(part, job, checks[part]);
        });
    if (Stream.of(checks).anyMatch(RowCheck::isFaulty)) {
      throw input.fault(job);
    }
    ordered = Stream.of(checks).allMatch(RowCheck::isOrdered);
    long[][] counts = Stream.of(checks).map(RowCheck::counts).toArray(long[][]::new);
    byColumn = new Scatter(rows.indices(), rows.partStarts(), counts, job);
    ColumnType type = input.matrix().type();
    values = HostColumn.wrap("", type, byColumn.move(rows.values(), type.bytes(), arena));
    HostColumn perRow = input.weights();
    weights =
        perRow == null
            ? null
            : HostColumn.wrap(
                "",
                ColumnType.INT64,
                byColumn.move(
                    rows.perEntry(perRow.chunks().getFirst().values()), Long.BYTES, arena));
  }

  @Override
  Span span(int feature) {
    long[] starts = byColumn.bucketStarts();
    KeyRange missing = feature < input.count() ? input.missing(feature) : KeyRange.EMPTY;
    return new Span(
        values, missing, weights, starts[feature], starts[feature + 1], /* watched= */ false);
  }

  /** The columns are copies, which nothing else writes to. */
  @Override
  void endPass(int feature, long fingerprint) {}

  @Override
  public long entries(int column) {
    return byColumn.bucketStarts()[column + 1] - byColumn.bucketStarts()[column];
  }

  /** Overwrites the values with their codes, so the session is spent afterwards. */
  @Override
  public Binned<RawBins> bin(Binning binning, Arena target) {
    MemorySegment cells =
        input.entries() == 0 ? MemorySegment.NULL : values.chunks().getFirst().values();
    ColumnCoder coder = new ColumnCoder(this, byColumn, binning, cells, values.type().bytes());
    long[][] hits = coder.run();
    return new Binned<>(
        SparseWriter.write(
            new RowCollector(rows, coder, ordered, job), binning.bits(), target, job),
        hits);
  }

  @Override
  public void close() {
    arena.close();
  }
}
