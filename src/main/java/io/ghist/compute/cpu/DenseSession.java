package io.ghist.compute.cpu;

import io.ghist.compute.Binned;
import io.ghist.compute.Binning;
import io.ghist.compute.Features;
import io.ghist.compute.Windowed;
import io.ghist.data.HostColumn;
import io.ghist.index.RawBins;
import io.ghist.support.Job;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Reads dense input where it lies. */
final class DenseSession extends CpuSession implements Windowed {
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
    return binWhole(binning, input.rows(), arena);
  }

  @Override
  public long[][] bin(Binning binning, MemorySegment window, Taker taker) {
    Span[] spans = new Span[input.count()];
    Arrays.setAll(spans, feature -> span(feature).unweighted());
    DenseBinner binner = new DenseBinner(spans, binning, window, lookup, job);
    long step = window.byteSize() / binning.rowBytes();
    for (long row = 0; row < input.rows(); row += step) {
      long rows = Math.min(step, input.rows() - row);
      binner.bin(row, rows);
      taker.take(row, rows);
    }
    return binner.hits();
  }

  @Override
  public void close() {}
}
