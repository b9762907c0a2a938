package io.ghist.testing;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.ghist.GHist;
import io.ghist.data.DeviceBuffer;
import io.ghist.data.HostColumn;
import io.ghist.data.Table;
import io.ghist.index.DeviceIndex;
import io.ghist.index.GHistIndexMatrix;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Looks into indexes. */
public final class Indexes {
  private Indexes() {}

  /** Indexes a table, and returns the bins of its first feature. */
  public static int[] bins(GHist.Builder builder, Table table) {
    try (GHistIndexMatrix index = builder.build().index(table)) {
      return index.column(0);
    }
  }

  /** Returns the raw bins of an index of one chunk. */
  public static byte[] bytes(GHistIndexMatrix index) {
    return index.chunks().getFirst().bins().toArray(JAVA_BYTE);
  }

  /** Returns everything that an index holds, in a form that compares by content. */
  public static List<Object> contents(GHistIndexMatrix index) {
    return List.of(
        index.cuts(),
        index.bits(),
        IntStream.range(0, index.features()).mapToObj(index::unstoredBin).toList(),
        index.chunks().stream()
            .flatMap(chunk -> Stream.ofNullable(chunk.rowPointers()))
            .map(pointers -> ByteBuffer.wrap(pointers.toArray(JAVA_BYTE)))
            .toList(),
        index.chunks().stream()
            .map(chunk -> ByteBuffer.wrap(chunk.bins().toArray(JAVA_BYTE)))
            .toList(),
        IntStream.range(0, index.features())
            .mapToObj(f -> LongBuffer.wrap(index.hitCounts(f)))
            .toList(),
        index.label().map(Indexes::contents),
        index.weight().map(Indexes::contents),
        index.group().map(Indexes::contents));
  }

  /** Returns whether an index on a device has the bins and row pointers of one on the host. */
  public static boolean sameBins(GHistIndexMatrix expected, DeviceIndex found) {
    try (Arena arena = Arena.ofShared()) {
      MemorySegment bins = download(found.bins(), arena);
      MemorySegment pointers = found.rowPointers().map(each -> download(each, arena)).orElse(null);
      boolean same = expected.layout() == found.layout();
      long at = 0;
      for (GHistIndexMatrix.Chunk chunk : expected.chunks()) {
        same = same && chunk.bins().mismatch(bins.asSlice(at, chunk.bins().byteSize())) < 0;
        for (long row = 0; same && pointers != null && row <= chunk.rows(); row++) {
          same =
              pointers.getAtIndex(JAVA_LONG, chunk.firstRow() + row)
                  == at / (found.bits() / 8) + chunk.rowStart(row);
        }
        at += chunk.bins().byteSize();
      }
      return same && at == bins.byteSize();
    }
  }

  private static MemorySegment download(DeviceBuffer buffer, Arena arena) {
    MemorySegment copy = arena.allocate(buffer.byteSize(), Long.BYTES);
    buffer.read(0, copy);
    return copy;
  }

  private static List<Object> contents(HostColumn column) {
    return List.of(
        column.name(),
        column.type(),
        LongStream.range(0, column.rows()).mapToObj(column::getDouble).toList());
  }
}
