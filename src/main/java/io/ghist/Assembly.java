package io.ghist;

import static java.util.Objects.requireNonNull;

import io.ghist.compute.Binned;
import io.ghist.compute.Binning;
import io.ghist.compute.ChangeCheck;
import io.ghist.compute.Input;
import io.ghist.compute.Session;
import io.ghist.compute.Windowed;
import io.ghist.compute.opencl.OpenClSession;
import io.ghist.format.IndexWriter;
import io.ghist.index.BinnedIndex;
import io.ghist.index.DeviceIndex;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HistogramCuts;
import io.ghist.index.HitCounts;
import io.ghist.index.IndexInfo;
import io.ghist.index.RawBins;
import io.ghist.index.Relayout;
import io.ghist.index.Storage;
import io.ghist.support.GHistException;
import io.ghist.support.Job;
import io.ghist.support.Phase;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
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
  private @Nullable Storage best;

  /** What a first pass counted whose width proved too narrow, for the second to agree with. */
  private long @Nullable [][] firstCounts;

  Assembly(Preparation prepared, Session session, Cutting cutting, Options options, Job job) {
    this.prepared = prepared;
    this.session = session;
    cuts = cutting.cuts();
    this.job = job;
    input = prepared.input;
    hits = cutting.hits();
    searches = new Searches(cutting, input, job.listener());
    choice = new StorageChoice(cuts, searches, input, options, job);
  }

  GHistIndexMatrix onHost() {
    Storage binned = ofInput();
    if (hits != null && best().layout() != binned.layout()) {
      if (session instanceof OpenClSession device && device.canConvert(binned, best(), hits)) {
        try (DeviceIndex.Buffers buffers = binOn(device)) {
          return matrix(
              (contents, arena) -> device.download(buffers, arena).chunks(contents, arena));
        }
      }
      if (session instanceof Windowed dense) {
        return matrix(windows(dense)::sparse);
      }
    }
    Arena first = job.memory().newArena();
    GHistIndexMatrix kept = null;
    try {
      Binned<RawBins> result = session.bin(binning(binned), first);
      takeHits(result.hits(), binned);
      if (ofInput().bits() == binned.bits()) {
        if (best().layout() == binned.layout()) {
          kept = GHistIndexMatrix.wrap(contents(first), result.bins(), first);
          return kept;
        }
        BinnedIndex.Contents bare =
            new BinnedIndex.Contents(cuts, input.rows(), binned, requireNonNull(hits), Map.of());
        GHistIndexMatrix source = GHistIndexMatrix.wrap(bare, result.bins(), first);
        return matrix((contents, arena) -> Relayout.convert(source, contents, arena, job));
      }
    } finally {
      if (kept == null) {
        first.close();
      }
    }
    // The width left no code for the missing cells that came to light.
    return onHost();
  }

  DeviceIndex onDevice(OpenClSession device) {
    DeviceIndex.Buffers buffers = binOn(device);
    try {
      return job.memory().inNewArena(arena -> new DeviceIndex(contents(arena), buffers, arena));
    } catch (RuntimeException | Error e) {
      buffers.close();
      throw e;
    }
  }

  /** A file's start depends on the hit counts, so without them streaming takes another pass. */
  boolean isWorthStreaming() {
    long bytes = input.entries() * ofInput().binBytes();
    return hits != null ? bytes > RowWindows.bytes(job) : !job.memory().hasRoomFor(bytes);
  }

  /** Writes the index as it is binned. The file counts only if {@code lastCheck} passes. */
  IndexInfo stream(Windowed dense, Path path, Runnable lastCheck) {
    if (hits == null) {
      takeHits(windows(dense).dense(_ -> {}));
    }
    try (Arena arena = job.memory().newArena()) {
      BinnedIndex.Contents contents = contents(arena);
      IndexWriter.write(
          contents,
          taker -> {
            windows(dense).forEach(contents, taker);
            lastCheck.run();
          },
          path);
      return contents.info();
    }
  }

  /** Returns the bins on the device, in the best storage. */
  private DeviceIndex.Buffers binOn(OpenClSession device) {
    Storage binned = ofInput();
    Binned<DeviceIndex.Buffers> first = device.binOnDevice(binning(binned));
    DeviceIndex.Buffers buffers = first.bins();
    try {
      takeHits(first.hits(), binned);
      if (ofInput().bits() != binned.bits()) {
        buffers.close();
        return binOn(device);
      }
      if (best().layout() == binned.layout()) {
        return buffers;
      }
      if (!device.canConvert(binned, best(), requireNonNull(hits))) {
        throw new GHistException(
            "the index is too large to become "
                + best().layout()
                + " on the device; ask for the "
                + binned.layout()
                + " layout");
      }
      try (buffers) {
        return device.convert(buffers, binned, best(), hits.missingCells() > 0);
      }
    } catch (RuntimeException | Error e) {
      buffers.close();
      throw e;
    }
  }

  private Storage ofInput() {
    return choice.ofInput(hits != null && hits.missingCells() > 0);
  }

  private Storage best() {
    if (best == null) {
      best = choice.best(requireNonNull(hits));
    }
    return best;
  }

  private RowWindows windows(Windowed dense) {
    return new RowWindows(dense, binning(ofInput()), input.rows(), job);
  }

  /** Starts a pass that bins. */
  private Binning binning(Storage storage) {
    job.begin(Phase.BINS, input.entries());
    return searches.binning(storage, hits == null || firstCounts != null);
  }

  /**
   * Takes the counts of a pass that kept its bins. With saved cuts a back end expects that to be
   * the only one and keeps no fingerprint, so if a wider one must follow, its counts have to agree.
   */
  private void takeHits(long[][] counted, Storage binned) {
    for (int f = 0; firstCounts != null && f < counted.length; f++) {
      if (!Arrays.equals(firstCounts[f], counted[f])) {
        throw ChangeCheck.changed(input.name(f));
      }
    }
    long[][] raw = counted.clone();
    takeHits(counted);
    firstCounts = ofInput().bits() != binned.bits() ? raw : null;
  }

  private void takeHits(long[][] counted) {
    if (hits == null) {
      Arrays.setAll(
          counted,
          f -> searches.hits(f, counted[f], input.rows() - session.entries(f), job.listener()));
      hits = HitCounts.of(counted, input.rows(), job);
    }
  }

  private GHistIndexMatrix matrix(
      BiFunction<BinnedIndex.Contents, Arena, List<GHistIndexMatrix.Chunk>> rows) {
    return job.memory()
        .inNewArena(
            arena -> {
              BinnedIndex.Contents contents = contents(arena);
              return new GHistIndexMatrix(contents, rows.apply(contents, arena), arena);
            });
  }

  private BinnedIndex.Contents contents(Arena arena) {
    return new BinnedIndex.Contents(
        cuts, input.rows(), best(), requireNonNull(hits), prepared.copyCarried(arena));
  }
}
