package io.ghist.format;

import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.index.BinnedIndex;
import io.ghist.index.Carried;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HitCounts;
import io.ghist.index.Layout;
import io.ghist.support.GHistException;
import io.ghist.support.Internal;
import io.ghist.support.Job;
import io.ghist.support.Memory;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.function.Function;

/**
 * Saves and opens an index. The file is an Arrow IPC file with the columns {@code bins}, {@code
 * label}, {@code weight} and {@code group}, which docs/format.md describes. Equal indexes give
 * equal bytes.
 */
public final class IndexFile {
  /** The bins' list and its elements take this many nodes. */
  private static final int BIN_NODES = 2;

  private IndexFile() {}

  /** Saves an index. If that fails, a file already at the path stays whole. */
  public static void write(GHistIndexMatrix index, Path path) {
    IndexWriter.write(index.contents(), index.chunks()::forEach, path);
  }

  /** Writes the bytes of an index's file, and leaves the channel open. */
  @Internal
  public static void write(GHistIndexMatrix index, WritableByteChannel channel) throws IOException {
    IndexWriter.write(index.contents(), index.chunks()::forEach, channel);
  }

  /**
   * Maps a saved index, or a folder of its parts, after checking every byte against the checksums.
   */
  public static GHistIndexMatrix read(Path path) {
    return Memory.MACHINE.inNewArena(
        arena -> {
          Function<Path, GHistIndexMatrix> reader =
              file -> read(MappedFile.map(file, Memory.MACHINE, arena), file, arena);
          return Files.isDirectory(path)
              ? IndexParts.join(IndexParts.list(path), reader, arena)
              : reader.apply(path);
        });
  }

  /**
   * Returns whether a path looks like one for {@link #read}. A pipe never does, and stays unread.
   */
  @Internal
  public static boolean isIndex(Path path) {
    if (Files.isDirectory(path)) {
      return IndexParts.areIn(path);
    }
    if (Outputs.isPipe(path)) {
      return false;
    }
    try (Arena arena = Arena.ofConfined()) {
      return Seal.isOn(MappedFile.map(path, Memory.MACHINE, arena));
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
      Job job = Job.quiet();
      IndexSummary summary = IndexSummary.read(Seal.open(file, path, job), job);
      IpcReader arrow = new IpcReader(file, path.toString());
      boolean sparse = summary.storage().layout() == Layout.SPARSE;
      // The list has a bitmap and perhaps offsets, and its elements a bitmap and their values.
      int binBuffers = sparse ? 4 : 3;
      List<GHistIndexMatrix.Chunk> chunks = new ArrayList<>();
      long row = 0;
      for (IpcReader.Batch batch : arrow.batches()) {
        long rows = batch.header().length();
        chunks.add(
            new GHistIndexMatrix.Chunk(
                row, rows, batch.buffer(binBuffers - 1), sparse ? batch.buffer(1) : null));
        row += rows;
      }
      Map<Carried, HostColumn> carried = new EnumMap<>(Carried.class);
      summary
          .carried()
          .forEach(
              (role, heading) ->
                  carried.put(role, carried(arrow, heading, carried.size(), binBuffers)));
      HitCounts hits = HitCounts.of(summary.hitCounts(), summary.rows(), job);
      return new GHistIndexMatrix(
          new BinnedIndex.Contents(
              summary.cuts(), summary.rows(), summary.storage(), hits, carried),
          chunks,
          arena);
    } catch (GHistException | CancellationException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new GHistException(
          path + " is damaged: its parts do not fit together; build it again", e);
    }
  }

  /** Returns the column that follows the bins and {@code position} others. */
  private static HostColumn carried(
      IpcReader arrow, IndexSummary.Heading heading, int position, int binBuffers) {
    ColumnType type = Objects.requireNonNull(IpcTypes.of(arrow.schema().fields(1 + position)));
    return new HostColumn(
            heading.name(),
            type,
            arrow.batches().stream()
                .map(batch -> batch.chunk(BIN_NODES + position, binBuffers + 2 * position))
                .toList())
        .meaning(heading.meaning());
  }
}
