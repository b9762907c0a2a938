package io.ghist.compute.opencl;

import io.ghist.compute.Backend;
import io.ghist.compute.Features;
import io.ghist.compute.Input;
import io.ghist.compute.SparseFeatures;
import io.ghist.support.Internal;
import io.ghist.support.Job;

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
    Context context = device.beginTurn();
    try {
      return switch (input) {
        case Features dense -> new DenseSession(context, memoryBytes, dense, job);
        case SparseFeatures sparse when fitsWhole(sparse, context) ->
            new SparseSession(context, memoryBytes, sparse, job);
        case SparseFeatures sparse ->
            job.memory()
                .inNewArena(
                    arena -> new SlicedSparseSession(context, memoryBytes, sparse, arena, job));
      };
    } catch (RuntimeException | Error e) {
      context.endTurn();
      throw e;
    }
  }

  /** Returns whether an input is sparse and must go in slices, which takes several uploads. */
  public boolean slicesSparse(Input input) {
    return input instanceof SparseFeatures sparse && !fitsWhole(sparse, device.open());
  }

  private boolean fitsWhole(SparseFeatures input, Context context) {
    return RowRange.fitsWhole(input, RowRange.limit(input, memoryBytes, context.maxBufferBytes()));
  }
}
