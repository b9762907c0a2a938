package io.ghist.index;

import io.ghist.support.Internal;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All rows of an index in one block, as a back end writes them.
 *
 * @param rowPointers in the sparse layout, where each row starts and the last ends, as int64
 */
@Internal
public record RawBins(MemorySegment bins, @Nullable MemorySegment rowPointers) {
  /** Returns the rows as the chunks of an index, whose arena may get row pointers. */
  public List<GHistIndexMatrix.Chunk> chunks(BinnedIndex.Contents contents, Arena arena) {
    return Chunks.split(
        new GHistIndexMatrix.Chunk(0, contents.rows(), bins, rowPointers), contents, arena);
  }
}
