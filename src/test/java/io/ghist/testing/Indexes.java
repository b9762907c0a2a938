package io.ghist.testing;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.ghist.GHist;
import io.ghist.data.HostColumn;
import io.ghist.data.Table;
import io.ghist.index.GHistIndexMatrix;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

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
        index.chunks().stream()
            .map(chunk -> ByteBuffer.wrap(chunk.bins().toArray(JAVA_BYTE)))
            .toList(),
        IntStream.range(0, index.features())
            .mapToObj(f -> LongBuffer.wrap(index.hitCounts(f)))
            .toList(),
        index.label().map(Indexes::contents),
        index.weight().map(Indexes::contents));
  }

  private static List<Object> contents(HostColumn column) {
    return List.of(
        column.name(),
        column.type(),
        LongStream.range(0, column.rows()).mapToObj(column::getDouble).toList());
  }
}
