package io.ghist.compute.cpu;

import io.ghist.compute.Binned;
import io.ghist.compute.Binning;
import io.ghist.compute.ChangeCheck;
import io.ghist.compute.Features;
import io.ghist.compute.Windowed;
import io.ghist.data.HostColumn;
import io.ghist.index.RawBins;
import io.ghist.support.Job;
import io.ghist.support.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.IntFunction;

/** Reads dense input where it lies. */
final class DenseSession extends CpuSession implements Windowed {
  private final Features input;
  private final ChangeCheck check;

  DenseSession(Features input, Job job) {
    super(input, job);
    this.input = input;
    check = ChangeCheck.ofFeatures(input);
  }

  @Override
  Span span(int feature) {
    HostColumn column = (HostColumn) input.get(feature).column();
    return new Span(
        column, input.missing(feature), input.weights(), 0, column.rows(), /* watched= */ true);
  }

  @Override
  void endPass(int feature, long fingerprint) {
    check.report(feature, fingerprint);
  }

  @Override
  public long entries(int column) {
    return input.rows();
  }

  /** Takes no fingerprint of a feature that has had no other pass, as saved cuts need only one. */
  @Override
  public Binned<RawBins> bin(Binning binning, Arena arena) {
    MemorySegment target = NativeMemory.allocate(arena, input.rows() * binning.rowBytes());
    long[][] hits =
        bin(binning, f -> check.hasSeen(f) ? span(f) : span(f).unwatched(), target, (_, _) -> {});
    return new Binned<>(new RawBins(target, null), hits);
  }

  @Override
  public long[][] bin(Binning binning, MemorySegment window, Taker taker) {
    return bin(binning, this::span, window, taker);
  }

  private long[][] bin(
      Binning binning, IntFunction<Span> spanOf, MemorySegment window, Taker taker) {
    Span[] spans = new Span[input.count()];
    Arrays.setAll(spans, feature -> spanOf.apply(feature).unweighted());
    DenseBinner binner = new DenseBinner(spans, binning, window, job);
    long step = window.byteSize() / binning.rowBytes();
    for (long row = 0; row < input.rows(); row += step) {
      long rows = Math.min(step, input.rows() - row);
      binner.bin(row, rows);
      taker.take(row, rows);
    }
    for (int feature = 0; feature < spans.length; feature++) {
      if (spans[feature].watched()) {
        endPass(feature, binner.fingerprint(feature));
      }
    }
    return binner.hits();
  }

  @Override
  public void close() {}
}
