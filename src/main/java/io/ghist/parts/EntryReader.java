package io.ghist.parts;

import static java.util.Objects.requireNonNull;

import io.ghist.index.CodeBuffer;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.SparseCodes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the entries of a sparse index's rows, at a cost that does not grow with the features. */
public final class EntryReader {
  private final int[] features;
  private final int[] bins;
  private @Nullable CodeBuffer buffer;

  public EntryReader(int features) {
    this.features = new int[features];
    bins = new int[features];
  }

  /** Reads a row, and returns the number of its entries. All indexes must have one width. */
  public int read(GHistIndexMatrix index, long row) {
    if (buffer == null) {
      buffer = new CodeBuffer(index.bits());
    }
    List<GHistIndexMatrix.Chunk> chunks = index.chunks();
    GHistIndexMatrix.Chunk chunk = chunks.get((int) (row / chunks.getFirst().rows()));
    long start = chunk.rowStart(row - chunk.firstRow());
    int count = (int) (chunk.rowStart(row - chunk.firstRow() + 1) - start);
    buffer.read(chunk.bins(), start, count, bins);
    SparseCodes codes = requireNonNull(index.contents().storage().codes());
    for (int i = 0, feature = 0; i < count; i++) {
      feature = featureOf(bins[i], feature, codes);
      features[i] = feature;
      bins[i] = codes.bin(feature, bins[i]);
    }
    return count;
  }

  public int feature(int entry) {
    return features[entry];
  }

  /** Returns an entry's local bin, which may be missing. */
  public int bin(int entry) {
    return bins[entry];
  }

  /** Gallops from a feature that is not past the code's, since that is often the next. */
  private int featureOf(int code, int from, SparseCodes codes) {
    int feature = from;
    int step = 1;
    for (; feature + step < features.length && codes.offset(feature + step) <= code; step *= 2) {
      feature += step;
    }
    for (step /= 2; step > 0; step /= 2) {
      if (feature + step < features.length && codes.offset(feature + step) <= code) {
        feature += step;
      }
    }
    return feature;
  }
}
