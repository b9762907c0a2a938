package io.ghist.compute.opencl;

import io.ghist.compute.Backend;
import io.ghist.compute.Features;
import io.ghist.compute.Input;
import io.ghist.compute.SparseFeatures;
import io.ghist.support.GHistException;
import io.ghist.support.Internal;
import io.ghist.support.Job;
import io.ghist.support.Sizes;

/**
 * Runs on an OpenCL device.
 *
 * @param memoryBytes how much of the device's memory to plan with
 */
@Internal
public record OpenClBackend(OpenClDevice device, long memoryBytes) implements Backend {
  public OpenClBackend(OpenClDevice device) {
    this(device, device.memoryBytes());
  }

  @Override
  public String name() {
    return device.name();
  }

  @Override
  public OpenClSession open(Input input, Job job) {
    if (!canHold(input)) {
      throw new GHistException(
          "sparse input of %s does not fit %s, which takes up to %,d entries in a quarter of its memory; the cpu device gives the same result"
              .formatted(Sizes.bytes(input.bytes()), device, SparseSession.MAX_ENTRIES));
    }
    Context context = device.open();
    context.beginTurn();
    try {
      return switch (input) {
        case Features dense -> new DenseSession(context, memoryBytes, dense, job);
        case SparseFeatures sparse ->
            Owner.forResult(owner -> new SparseSession(context, memoryBytes, sparse, owner, job));
      };
    } catch (RuntimeException | Error e) {
      context.endTurn();
      throw e;
    }
  }

  /** Returns whether the device has room for an input. Dense input of any size goes in slices. */
  public boolean canHold(Input input) {
    return !(input instanceof SparseFeatures sparse)
        || SparseSession.fits(sparse, memoryBytes, device.open().maxBufferBytes());
  }
}
