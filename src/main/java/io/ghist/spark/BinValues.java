package io.ghist.spark;

import static java.util.Objects.requireNonNull;

import io.ghist.PartBinning;
import io.ghist.data.Absent;
import io.ghist.index.EntryReader;
import io.ghist.index.FeatureCuts;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HistogramCuts;
import io.ghist.index.Layout;
import io.ghist.support.GHistException;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/** Turns one row of an index after another into the values of the output columns. */
final class BinValues {
  private static final int MISSING = GHistIndexMatrix.MISSING;

  private final Outputs outputs;
  private final HistogramCuts cuts;
  private final int[] bins;
  private final double[] values;
  private final InternalRow row;

  /** The doubles that {@link #row} lies over, if the output is no vector. */
  private final long[] words;

  /** Whether a missing cell gets no entry, since that is how the input says missing. */
  private final boolean missingIsAbsent;

  private final int[] absentBins;

  /** The features in which an absent entry of the input is none of the output. */
  private final int[] filled;

  private final int[] indices;
  private @Nullable GHistIndexMatrix index;
  private @Nullable EntryReader entries;
  private boolean skipped;

  BinValues(Outputs outputs, PartBinning binning) {
    this.outputs = outputs;
    cuts = binning.cuts().get();
    int features = cuts.features().size();
    boolean fromVector = binning.heading().vector() != null;
    bins = new int[features];
    values = new double[features];
    indices = new int[features];
    missingIsAbsent = fromVector && cuts.absent() == Absent.MISSING;
    absentBins = fromVector ? binning.absentBins() : new int[0];
    filled =
        needSparse()
            ? new int[0]
            : IntStream.range(0, absentBins.length).filter(f -> absentBins[f] != 0).toArray();
    if (outputs.vector()) {
      words = new long[0];
      row = new GenericInternalRow(1);
    } else {
      words = new long[Math.ceilDiv(features, Long.SIZE) + features];
      UnsafeRow doubles = new UnsafeRow(features);
      doubles.pointTo(words, Platform.LONG_ARRAY_OFFSET, words.length * Long.BYTES);
      row = doubles;
    }
  }

  /** Returns whether the values depend on the bins of absent entries, even for dense vectors. */
  boolean needSparse() {
    return missingIsAbsent || outputs.keepSparse();
  }

  /** Returns the values that were read last. */
  InternalRow row() {
    return row;
  }

  /** Turns to another index, whose rows are then read in order. */
  void start(GHistIndexMatrix next) {
    index = next;
    entries = next.layout() == Layout.SPARSE ? new EntryReader(next) : null;
  }

  /** Reads a row, and returns false if it is to be skipped. */
  boolean read(int at) {
    skipped = false;
    if (entries != null) {
      row.update(0, sparse(entries, at));
      return !skipped;
    }
    requireNonNull(index).readRow(at, bins);
    if (outputs.vector()) {
      for (int f = 0; f < bins.length; f++) {
        values[f] = value(f, bins[f]);
      }
      row.update(0, VectorRows.dense(values));
    } else {
      for (int f = 0, first = words.length - bins.length; f < bins.length; f++) {
        words[first + f] = Double.doubleToRawLongBits(value(f, bins[f]));
      }
    }
    return !skipped;
  }

  /** Merges a row's entries with the filled features. */
  private InternalRow sparse(EntryReader entries, int at) {
    int stored = entries.read(at);
    int count = 0;
    for (int entry = 0, next = 0; entry < stored || next < filled.length; ) {
      int ofEntry = entry < stored ? entries.feature(entry) : Integer.MAX_VALUE;
      int f = Math.min(ofEntry, next < filled.length ? filled[next] : Integer.MAX_VALUE);
      int bin = f == ofEntry ? entries.bin(entry++) : absentBins[f];
      if (next < filled.length && filled[next] == f) {
        next++;
      }
      indices[count] = f;
      values[count++] = value(f, bin) - (outputs.keepSparse() ? absentBins[f] : 0);
    }
    return count == values.length
        ? VectorRows.dense(values)
        : VectorRows.sparse(values.length, indices, values, count);
  }

  private double value(int feature, int bin) {
    return bin != MISSING ? bin : invalid(cuts.feature(feature));
  }

  private double invalid(FeatureCuts feature) {
    return switch (outputs.invalid()) {
      case KEEP -> feature.bins();
      case NAN -> Double.NaN;
      case SKIP -> {
        skipped = true;
        yield 0;
      }
      case ERROR ->
          throw new GHistException(
              "feature '%s' has a missing value or an unseen category; set handleInvalid to keep, nan or skip"
                  .formatted(feature.name()));
    };
  }
}
