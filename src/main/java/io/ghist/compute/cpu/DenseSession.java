package io.ghist.compute.cpu;

import io.ghist.compute.Binned;
import io.ghist.compute.Binning;
import io.ghist.compute.Features;
import io.ghist.data.HostColumn;
import io.ghist.index.RawBins;
import io.ghist.support.Job;
import io.ghist.support.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Reads dense input where it lies. */
final class DenseSession extends CpuSession {
  private final Features input;

  DenseSession(Features input, Job job) {
    super(input, job);
    this.input = input;
  }

  @Override
  Span span(int feature) {
    HostColumn column = (HostColumn) input.get(feature).column();
    return new Span(column, input.missing(feature), input.weights(), 0, column.rows());
  }

  @Override
  public long entries(int column) {
    return input.rows();
  }

  @Override
  public Binned<RawBins> bin(Binning binning, Arena arena) {
    MemorySegment target = NativeMemory.allocate(arena, input.rows() * binning.rowBytes());
    Span[] spans = new Span[input.count()];
    Arrays.setAll(spans, feature -> span(feature).unweighted());
    return new Binned<>(
        new RawBins(target, null), new DenseBinner(spans, binning, target, lookup, job).run());
  }

  @Override
  public void close() {}
}
