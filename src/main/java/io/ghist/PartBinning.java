package io.ghist;

import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HistogramCuts;
import io.ghist.index.Layout;
import io.ghist.parts.Batch;
import io.ghist.parts.Block;
import io.ghist.parts.BlockWriter;
import io.ghist.parts.Heading;
import io.ghist.parts.SharedCuts;
import io.ghist.parts.Site;
import io.ghist.support.GHistException;
import io.ghist.support.Internal;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Bins batches of a table in parts, where they lie. A vector's features go by position. */
@Internal
public record PartBinning(Heading heading, SharedCuts cuts, PartSettings settings)
    implements Serializable {
  /**
   * Returns the bins of some blocks in the layout of their own form.
   *
   * @param sparse whether to take vectors as sparse even if all are dense
   */
  public GHistIndexMatrix bin(List<Block> blocks, boolean sparse, Site site) {
    boolean asSparse = sparse || new Batch(heading, blocks).isSparse();
    Layout layout = asSparse ? Layout.SPARSE : Layout.DENSE;
    return bin(blocks, asSparse, settings.builder(site).layout(layout).build());
  }

  /** Returns the bin of each absent entry of a sparse vector. */
  public int[] absentBins() {
    Heading alone = new Heading(List.of(), heading.vector());
    Block blank = BlockWriter.blank(alone, cuts.get().features().size());
    PartBinning plain = new PartBinning(alone, cuts, PartSettings.forBinning(Map.of(), "cpu"));
    try (GHistIndexMatrix index = plain.bin(List.of(blank), true, Site.here())) {
      return IntStream.range(0, index.features()).map(index::unstoredBin).toArray();
    }
  }

  GHistIndexMatrix bin(List<Block> blocks, boolean sparse, GHist ghist) {
    Batch batch = new Batch(heading, blocks);
    HistogramCuts applied = heading.vector() == null ? cuts.get() : cuts.byPosition();
    if (heading.vector() != null && batch.width() != applied.features().size()) {
      throw new GHistException(
          "column '%s' has vectors of %d elements, but the cuts are for %d features"
              .formatted(heading.vector(), batch.width(), applied.features().size()));
    }
    return ghist.index(batch.table(sparse, Map.of()), applied);
  }
}
