package io.ghist.compute.opencl;

import io.ghist.compute.Backend;
import io.ghist.compute.Features;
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
  public OpenClSession open(Features input, Job job) {
    return new OpenClSession(device.open(), memoryBytes, input, job);
  }
}
