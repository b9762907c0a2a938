package io.ghist.compute.cpu;

import io.ghist.compute.Backend;
import io.ghist.compute.Features;
import io.ghist.compute.Input;
import io.ghist.compute.Session;
import io.ghist.compute.SparseFeatures;
import io.ghist.support.Job;

/** Runs on the job's threads, and needs nothing but the JVM. */
public final class CpuBackend implements Backend {
  @Override
  public String name() {
    return "cpu";
  }

  @Override
  public Session open(Input input, Job job) {
    // A switch on types would have the JVM generate a class, which a short process feels.
    return input instanceof SparseFeatures sparse
        ? job.memory().inNewArena(arena -> new SparseSession(sparse, arena, job))
        : new DenseSession((Features) input, job);
  }
}
