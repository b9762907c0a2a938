package io.ghist.compute.cpu;

import io.ghist.compute.Backend;
import io.ghist.compute.Features;
import io.ghist.compute.Session;
import io.ghist.support.Job;

/** Runs on the job's threads, and needs nothing but the JVM. */
public final class CpuBackend implements Backend {
  @Override
  public String name() {
    return "cpu";
  }

  @Override
  public Session open(Features input, Job job) {
    return new CpuSession(input, Lookup.forEntries(input.rows() * input.count()), job);
  }
}
