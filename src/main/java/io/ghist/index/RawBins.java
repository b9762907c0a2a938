package io.ghist.index;

import io.ghist.support.Internal;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * All rows of an index in one block, as a back end writes them.
 *
 * @param rowPointers in the sparse layout, where each row starts and the last ends, as int64
 */
@Internal
public record RawBins(MemorySegment bins, @Nullable MemorySegment rowPointers) {}
