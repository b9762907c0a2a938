package io.ghist;

import static java.util.Objects.requireNonNull;

import io.ghist.compute.Binned;
import io.ghist.compute.Binning;
import io.ghist.compute.Input;
import io.ghist.compute.Session;
import io.ghist.compute.opencl.OpenClSession;
import io.ghist.index.BinnedIndex;
import io.ghist.index.DeviceIndex;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HistogramCuts;
import io.ghist.index.HitCounts;
import io.ghist.index.RawBins;
import io.ghist.index.Relayout;
import io.ghist.index.Storage;
import io.ghist.support.GHistException;
import io.ghist.support.Job;
import io.ghist.support.Phase;
import java.lang.foreign.Arena;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Makes an index from cuts. A back end bins the input in the layout of its own form, and the bins
 * move to the other layout if the hit counts show that to be better.
 */
final class Assembly {
  private final Preparation prepared;
  private final Input input;
  private final Session session;
  private final HistogramCuts cuts;
  private final Job job;
  private final Searches searches;
  private final StorageChoice choice;
  private @Nullable HitCounts hits;

  Assembly(Preparation prepared, Session session, Cutting cutting, Options options, Job job) {
    this.prepared = prepared;
    this.session = session;
    cuts = cutting.cuts();
    this.job = job;
    input = prepared.input;
    hits = cutting.hits();
    job.begin(Phase.BINS, input.entries());
    searches = new Searches(cutting, input, job.listener());
    choice = new StorageChoice(cuts, searches, input, options, job);
  }

  GHistIndexMatrix onHost() {
    Storage binned = ofInput();
    if (hits != null && session instanceof OpenClSession device) {
      Storage best = choice.best(hits);
      if (best.layout() != binned.layout() && device.canConvert(binned, best, hits)) {
        try (DeviceIndex.Buffers buffers = binOn(device)) {
          return job.memory()
              .inNewArena(
                  arena ->
                      GHistIndexMatrix.wrap(
                          contents(best, arena), device.download(buffers, arena), arena));
        }
      }
    }
    GHistIndexMatrix index =
        job.memory()
            .inNewArena(
                arena -> {
                  Binned<RawBins> result = session.bin(binning(binned), arena);
                  takeHits(result);
                  return GHistIndexMatrix.wrap(contents(binned, arena), result.bins(), arena);
                });
    boolean kept = false;
    try {
      if (ofInput().bits() == binned.bits()) {
        Storage best = choice.best(requireNonNull(hits));
        kept = best.layout() == binned.layout();
        return kept ? index : convert(index, best);
      }
    } finally {
      if (!kept) {
        index.close();
      }
    }
    // The width left no code for the missing cells that came to light.
    return onHost();
  }

  DeviceIndex onDevice(OpenClSession device) {
    DeviceIndex.Buffers buffers = binOn(device);
    try {
      Storage best = choice.best(requireNonNull(hits));
      return job.memory()
          .inNewArena(arena -> new DeviceIndex(contents(best, arena), buffers, arena));
    } catch (RuntimeException | Error e) {
      buffers.close();
      throw e;
    }
  }

  /** Returns the bins on the device, in the best storage. */
  private DeviceIndex.Buffers binOn(OpenClSession device) {
    Storage binned = ofInput();
    Binned<DeviceIndex.Buffers> first = device.binOnDevice(binning(binned));
    DeviceIndex.Buffers buffers = first.bins();
    try {
      takeHits(first);
      if (ofInput().bits() != binned.bits()) {
        buffers.close();
        return binOn(device);
      }
      Storage best = choice.best(requireNonNull(hits));
      if (best.layout() == binned.layout()) {
        return buffers;
      }
      if (!device.canConvert(binned, best, hits)) {
        throw new GHistException(
            "the index is too large to become "
                + best.layout()
                + " on the device; ask for the "
                + binned.layout()
                + " layout");
      }
      try (buffers) {
        return device.convert(buffers, binned, best, hits.missingCells() > 0);
      }
    } catch (RuntimeException | Error e) {
      buffers.close();
      throw e;
    }
  }

  private Storage ofInput() {
    return choice.ofInput(hits != null && hits.missingCells() > 0);
  }

  private Binning binning(Storage storage) {
    return searches.binning(storage, hits == null);
  }

  private void takeHits(Binned<?> binned) {
    if (hits == null) {
      long[][] counted = binned.hits();
      Arrays.setAll(
          counted,
          f -> searches.hits(f, counted[f], input.rows() - session.entries(f), job.listener()));
      hits = HitCounts.of(counted, input.rows(), job);
    }
  }

  private GHistIndexMatrix convert(GHistIndexMatrix index, Storage best) {
    return job.memory()
        .inNewArena(
            arena ->
                GHistIndexMatrix.wrap(
                    contents(best, arena), Relayout.convert(index, best, arena, job), arena));
  }

  private BinnedIndex.Contents contents(Storage storage, Arena arena) {
    return new BinnedIndex.Contents(
        cuts, input.rows(), storage, requireNonNull(hits), prepared.copyCarried(arena));
  }
}
