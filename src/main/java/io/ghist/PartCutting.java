package io.ghist;

import io.ghist.compute.Input;
import io.ghist.compute.Session;
import io.ghist.compute.cpu.CpuBackend;
import io.ghist.data.Table;
import io.ghist.index.Carried;
import io.ghist.index.HistogramCuts;
import io.ghist.parts.Batch;
import io.ghist.parts.Block;
import io.ghist.parts.BlockWriter;
import io.ghist.parts.Census;
import io.ghist.parts.Dictionary;
import io.ghist.parts.Heading;
import io.ghist.parts.Opener;
import io.ghist.parts.Parts;
import io.ghist.parts.PartsSession;
import io.ghist.parts.Site;
import io.ghist.quantile.Weights;
import io.ghist.support.DeviceFailure;
import io.ghist.support.GHistException;
import io.ghist.support.Internal;
import io.ghist.support.Job;
import java.util.List;
import java.util.Map;

/** Finds the cuts of a table in parts, which are those of the same rows in one table. */
@Internal
public final class PartCutting {
  private PartCutting() {}

  /**
   * Takes a census of the parts, and then puts the rounds of the usual search to all of them. A
   * small table comes along with its census, and is searched here.
   */
  public static HistogramCuts find(Parts parts, Heading heading, PartSettings settings) {
    Options options = settings.builder(Site.here()).build().options();
    // A device that was asked for by name is one that the parts have.
    long fetchBytes = settings.allowsCpu() ? parts.fetchableBytes() : 0;
    Census census =
        Census.take(parts, heading, settings.carried().get(Carried.WEIGHT), true, fetchBytes);
    if (census.stamps().rows() == 0) {
      throw new GHistException(Batch.SOURCE + " has no rows to take cuts from");
    }
    Agreement agreed = new Agreement(heading, settings, census.dictionaries(), census.weights());
    Job job = options.newJob();
    try (Scratch scratch = new Scratch(options.memory())) {
      List<Block> fetched = census.blocks().orElse(null);
      if (fetched != null) {
        Preparation all = agreed.prepare(fetched, options, scratch, job);
        try (Session session = new CpuBackend().open(all.input, job)) {
          return Cutting.find(all, session, options.maxBins(), job).cuts();
        }
      }
      // The search takes only the features' names and types from its input, and a row shows those.
      Preparation outline =
          agreed.prepare(
              List.of(BlockWriter.blank(heading, census.width())), options, scratch, job);
      PartsSession session = new PartsSession(parts, agreed, census, outline.input, job);
      return Cutting.find(outline, session, options.maxBins(), job).cuts();
    }
  }

  /** What gives a value the same key, and a row the same weight, in every part. */
  private record Agreement(
      Heading heading,
      PartSettings settings,
      Map<Integer, Dictionary> dictionaries,
      Weights.Summary weights)
      implements Opener {
    @Override
    public void open(List<Block> blocks, Site site, Reader reader) {
      Options options = settings.builder(site).build().options();
      Job job = options.newJob();
      try (Scratch scratch = new Scratch(options.memory())) {
        Input input = prepare(blocks, options, scratch, job).input;
        try {
          reader.read(input, options.device().backendFor(input, options.threads()), job);
        } catch (DeviceFailure e) {

          job.listener().warning(options.device().fallBackFrom(e));
          reader.read(input, new CpuBackend(), job);
        }
      }
    }

    Preparation prepare(List<Block> blocks, Options options, Scratch scratch, Job job) {
      Batch batch = new Batch(heading, blocks);
      Table table = batch.table(batch.isSparse(), dictionaries);
      return new Preparation(table, options, null, weights, scratch, job);
    }
  }
}
