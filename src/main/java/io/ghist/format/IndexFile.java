package io.ghist.format;

import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.index.BinnedIndex;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.support.GHistException;
import io.ghist.support.Job;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Saves and opens an index. The file is an Arrow IPC file with the columns {@code bins}, {@code
 * label} and {@code weight}, which docs/format.md describes. Equal indexes give equal bytes.
 */
public final class IndexFile {
  /** The bins' list and its elements take this many nodes, and one buffer more. */
  private static final int BIN_NODES = 2;

  private IndexFile() {}

  /** Saves an index. If that fails, a file already at the path stays whole. */
  public static void write(GHistIndexMatrix index, Path path) {
    AtomicFile.write(path, channel -> write(index, new Sink(channel)));
  }

  /** Maps a saved index, after checking every byte against the file's checksums. */
  @SuppressWarnings("MustBeClosedChecker") // The index takes over the arena.
  public static GHistIndexMatrix read(Path path) {
    Arena arena = Arena.ofShared();
    try {
      return read(MappedFile.map(path, arena), path, arena);
    } catch (RuntimeException | Error e) {
      arena.close();
      throw e;
    }
  }

  /** Checks what {@link #read} does, and that the bins are in range and match the hit counts. */
  public static void verify(Path path) {
    try (GHistIndexMatrix index = read(path)) {
      Recount.firstFault(index, Job.quiet())
          .ifPresent(
              fault -> {
                throw Seal.damaged(path, fault);
              });
    }
  }

  /** Gives the arena to the index, if it returns one. */
  static GHistIndexMatrix read(MemorySegment file, Path path, Arena arena) {
    try {
      IndexSummary summary = IndexSummary.read(Seal.open(file, path, Job.quiet()));
      IpcReader arrow = new IpcReader(file, path.toString());
      List<MemorySegment> bins =
          arrow.batches().stream().map(batch -> batch.chunk(1, 1).values()).toList();
      HostColumn label = carried(arrow, summary.label(), 0);
      HostColumn weight = carried(arrow, summary.weight(), label == null ? 0 : 1);
      BinnedIndex.Contents contents =
          new BinnedIndex.Contents(
              summary.cuts(), summary.rows(), summary.bits(), summary.hitCounts(), label, weight);
      return new GHistIndexMatrix(contents, bins, arena);
    } catch (GHistException | CancellationException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new GHistException(
          path + " is damaged: its parts do not fit together; build it again", e);
    }
  }

  private static void write(GHistIndexMatrix index, Sink out) throws IOException {
    List<IpcWriter.Spec> specs = new ArrayList<>();
    specs.add(new IpcWriter.Spec("bins", IpcTypes.integer(index.bits(), false), index.features()));
    index.label().ifPresent(column -> specs.add(new IpcWriter.Spec("label", column.type(), 0)));
    index.weight().ifPresent(column -> specs.add(new IpcWriter.Spec("weight", column.type(), 0)));
    IpcWriter arrow =
        new IpcWriter(
            out,
            specs,
            List.of(
                Map.entry("ghist.version", Integer.toString(Seal.VERSION)),
                Map.entry("ghist.features", IndexJson.featureList(index.cuts()))));
    for (GHistIndexMatrix.Chunk chunk : index.chunks()) {
      try (Arena copies = Arena.ofConfined()) {
        List<HostColumn.Chunk> columns = new ArrayList<>();
        columns.add(new HostColumn.Chunk(chunk.rows() * index.features(), chunk.bins(), null));
        Stream.concat(index.label().stream(), index.weight().stream())
            .forEach(
                column ->
                    columns.addAll(column.copy(chunk.firstRow(), chunk.rows(), copies).chunks()));
        arrow.writeBatch(chunk.rows(), columns);
      }
    }
    byte[] footer = arrow.finish();
    long summaryAt = out.position();
    IndexSummary.write(index, out);
    Seal.write(out, summaryAt, footer);
  }

  /** Returns the column that follows the bins and {@code position} others, if it has a name. */
  private static @Nullable HostColumn carried(
      IpcReader arrow, @Nullable String name, int position) {
    if (name == null) {
      return null;
    }
    ColumnType type = Objects.requireNonNull(IpcTypes.of(arrow.schema().fields(1 + position)));
    return new HostColumn(
        name,
        type,
        arrow.batches().stream()
            .map(batch -> batch.chunk(BIN_NODES + position, BIN_NODES + 1 + 2 * position))
            .toList());
  }
}
