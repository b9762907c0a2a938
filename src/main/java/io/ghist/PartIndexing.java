package io.ghist;

import io.ghist.format.IndexFile;
import io.ghist.index.Carried;
import io.ghist.index.Concatenation;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HistogramCuts;
import io.ghist.index.HitCounts;
import io.ghist.index.Layout;
import io.ghist.index.Storage;
import io.ghist.parts.Block;
import io.ghist.parts.Census;
import io.ghist.parts.Part;
import io.ghist.parts.Parts;
import io.ghist.parts.Site;
import io.ghist.parts.Stamps;
import io.ghist.parts.Totals;
import io.ghist.support.Internal;
import io.ghist.support.Job;
import io.ghist.support.Memory;
import java.io.IOException;
import java.io.Serializable;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes an index of each part of a table, all in the storage that one index of all rows would have.
 *
 * @param sparse whether any part has a sparse vector, which makes the whole table sparse input
 */
@Internal
public record PartIndexing(
    PartBinning binning, Stamps stamps, boolean sparse, Layout layout, int bits)
    implements Serializable {
  /** Counts the hits of all parts, and chooses the storage as {@link GHist.Builder} would. */
  public static PartIndexing plan(
      Parts parts, PartBinning binning, @Nullable Layout layout, int bits) {
    HistogramCuts cuts = binning.cuts().get();
    String weight = binning.settings().carried().get(Carried.WEIGHT);
    Census census = Census.take(parts, binning.heading(), weight, false, 0);
    Stamps stamps = census.stamps();
    GHist.Builder wishes = GHist.builder();
    if (layout != null) {
      wishes.layout(layout);
    }
    if (bits != 0) {
      wishes.bits(bits);
    }
    int[] unstored = census.isSparse() ? binning.absentBins() : null;
    Storage best =
        new StorageChoice(cuts, stamps.rows(), unstored, wishes.build().options())
            .best(hits(parts, binning, stamps));
    return new PartIndexing(binning, stamps, census.isSparse(), best.layout(), best.bits());
  }

  /** Writes the file of one part, once all its bins are known. */
  public void write(Part part, WritableByteChannel out) throws IOException {
    HistogramCuts cuts = binning.cuts().get();
    GHist ghist = binning.settings().builder(part.site()).layout(layout).bits(bits).build();
    List<GHistIndexMatrix> batches = new ArrayList<>();
    try {
      part.reread(stamps, (blocks, _) -> batches.add(binning.bin(blocks, sparse, ghist)));
      if (batches.isEmpty()) {
        Block none = Block.empty(binning.heading(), cuts.features().size());
        batches.add(binning.bin(List.of(none), sparse, ghist));
      }
      Concatenation all = new Concatenation();
      batches.forEach(all::add);
      try (GHistIndexMatrix index = Memory.MACHINE.inNewArena(arena -> all.index(cuts, arena))) {
        IndexFile.write(index, out);
      }
    } finally {
      batches.forEach(GHistIndexMatrix::close);
    }
  }

  private static HitCounts hits(Parts parts, PartBinning binning, Stamps stamps) {
    HistogramCuts cuts = binning.cuts().get();
    int total = Math.toIntExact(cuts.totalBins());
    Parts.Pass<Totals> counting =
        part -> {
          Totals hits = new Totals(total);
          part.reread(stamps, (blocks, _) -> count(binning, blocks, part.site(), hits));
          return hits;
        };
    long[] all = parts.sum(counting, (long) Long.BYTES * total).counts();
    long[] starts = cuts.cutPtrs();
    long[][] byFeature = new long[cuts.features().size()][];
    Arrays.setAll(byFeature, f -> Arrays.copyOfRange(all, (int) starts[f], (int) starts[f + 1]));
    return HitCounts.of(byFeature, stamps.rows(), Job.quiet());
  }

  private static void count(PartBinning binning, List<Block> blocks, Site site, Totals hits) {
    try (GHistIndexMatrix index = binning.bin(blocks, false, site)) {
      for (int f = 0; f < index.features(); f++) {
        hits.add((int) index.cuts().globalBin(f, 0), index.hitCounts(f));
      }
    }
  }
}
