package io.ghist.index;

import io.ghist.data.DeviceBuffer;
import io.ghist.support.Internal;
import java.lang.foreign.Arena;

/** An index whose bins stay on the device that built it, for the caller's own kernels. */
public final class DeviceIndex extends BinnedIndex {
  private final DeviceBuffer bins;

  /** Takes ownership of the bins, and of the arena that holds the label and the weight. */
  @Internal
  public DeviceIndex(Contents contents, DeviceBuffer bins, Arena arena) {
    super(contents, arena);
    this.bins = bins;
  }

  /** Returns the bins, with the bytes that a {@link GHistIndexMatrix} of this input would have. */
  public DeviceBuffer bins() {
    checkOpen();
    return bins;
  }

  @Override
  public synchronized void close() {
    bins.close();
    super.close();
  }
}
