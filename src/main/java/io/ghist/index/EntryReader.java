package io.ghist.index;

import static java.util.Objects.requireNonNull;

import io.ghist.support.Internal;
import java.util.List;

/** Reads the entries of a sparse index's rows, at a cost that does not grow with the features. */
@Internal
public final class EntryReader {
  private final List<GHistIndexMatrix.Chunk> chunks;
  private final SparseCodes codes;
  private final CodeBuffer buffer;
  private final int[] features;
  private final int[] bins;

  private final CodeOwners owners;
  private int chunk;

  /** Takes an index, which must stay open. */
  public EntryReader(GHistIndexMatrix index) {
    chunks = index.chunks();
    codes = requireNonNull(index.contents().storage().codes());
    buffer = new CodeBuffer(index.bits());
    features = new int[index.features()];
    bins = new int[features.length];
    owners = codes.owners();
  }

  /** Reads a row that is not before the last one, and returns the number of its entries. */
  public int read(long row) {
    while (row >= chunks.get(chunk).firstRow() + chunks.get(chunk).rows()) {
      chunk++;
    }
    GHistIndexMatrix.Chunk rows = chunks.get(chunk);
    long start = rows.rowStart(row - rows.firstRow());
    int count = (int) (rows.rowStart(row - rows.firstRow() + 1) - start);
    buffer.read(rows.bins(), start, count, bins);
    for (int i = 0; i < count; i++) {
      features[i] = owners.featureOf(bins[i]);
      bins[i] = codes.bin(features[i], bins[i]);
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
}
