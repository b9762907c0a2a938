package io.ghist.index;

import io.ghist.data.DeviceBuffer;
import io.ghist.support.Internal;
import java.lang.foreign.Arena;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An index whose bins stay on the device that built it, for the caller's own kernels. */
public final class DeviceIndex extends BinnedIndex {
  /**
   * All rows of an index on a device.
   *
   * @param rowPointers null in the dense layout
   */
  @Internal
  public record Buffers(DeviceBuffer bins, @Nullable DeviceBuffer rowPointers)
      implements AutoCloseable {
    @Override
    public void close() {
      bins.close();
      if (rowPointers != null) {
        rowPointers.close();
      }
    }
  }

  private final Buffers buffers;

  /** Takes ownership of the buffers, and of the arena that holds the carried columns. */
  @Internal
  public DeviceIndex(Contents contents, Buffers buffers, Arena arena) {
    super(contents, arena);
    this.buffers = buffers;
  }

  /** Returns the bins: those of all chunks of a {@link GHistIndexMatrix} of this input, joined. */
  public DeviceBuffer bins() {
    checkOpen();
    return buffers.bins;
  }

  /** Returns, in the sparse layout, where each row starts and the last ends, as int64. */
  public Optional<DeviceBuffer> rowPointers() {
    checkOpen();
    return Optional.ofNullable(buffers.rowPointers);
  }

  @Override
  public synchronized void close() {
    buffers.close();
    super.close();
  }
}
