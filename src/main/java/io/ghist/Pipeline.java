package io.ghist;

import io.ghist.compute.Backend;
import io.ghist.compute.Binning;
import io.ghist.compute.Features;
import io.ghist.compute.Session;
import io.ghist.compute.opencl.OpenClSession;
import io.ghist.data.Column;
import io.ghist.data.DeviceBuffer;
import io.ghist.data.DeviceColumn;
import io.ghist.data.HostColumn;
import io.ghist.data.KeyConversion;
import io.ghist.data.KeyRange;
import io.ghist.data.Table;
import io.ghist.data.ValueType;
import io.ghist.index.BinnedIndex;
import io.ghist.index.DeviceIndex;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HistogramCuts;
import io.ghist.quantile.CutFinder;
import io.ghist.quantile.Weights;
import io.ghist.support.GHistException;
import io.ghist.support.Job;
import io.ghist.support.NativeMemory;
import io.ghist.support.Phase;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** One build: columns to roles, roles to a back end's session, counts to cuts, cuts to bins. */
final class Pipeline implements AutoCloseable {
  private static final long BITMAP_ROWS_PER_TASK = 1 << 22;

  private final Options options;
  private final @Nullable HistogramCuts saved;
  private final @Nullable Number missing;
  private final Job job;
  private final Roles roles;
  private final Features input;
  private final Session session;

  /** The hit counts, if {@link #cuts} found them on its way. */
  private long @Nullable [][] knownHits;

  /** Made only for weights, since closing a shared arena stops every thread for a moment. */
  private @Nullable Arena scratch;

  Pipeline(Table table, Options options, @Nullable HistogramCuts saved) {
    this.options = options;
    this.saved = saved;
    missing = saved == null ? options.missing() : SavedCuts.missing(saved, options.missing());
    job = new Job(options.threads(), options.listener());
    roles = new Roles(table, options, saved);
    try {
      input = new Features(features(), weights(table.source()));
      Backend backend = options.device().backendFor(input, options.threads());
      job.listener().device(backend.name());
      session = backend.open(input, job);
    } catch (RuntimeException | Error e) {
      freeScratch();
      throw e;
    }
  }

  HistogramCuts cuts() {
    if (saved != null) {
      return saved;
    }
    CutFinder.Result found = CutFinder.find(session, input, options.maxBins(), job);
    knownHits = found.hitCounts();
    return new HistogramCuts(found.cuts(), missing);
  }

  GHistIndexMatrix index(HistogramCuts cuts) {
    return bin(
        cuts,
        (binning, arena) -> {
          MemorySegment bins = NativeMemory.allocate(arena, input.rows() * binning.rowBytes());
          long[][] hits = session.bin(binning, bins);
          return GHistIndexMatrix.wrap(contents(cuts, binning, hits, arena), bins, arena);
        });
  }

  DeviceIndex indexOnDevice(HistogramCuts cuts) {
    OpenClSession device = (OpenClSession) session;
    return bin(
        cuts,
        (binning, arena) -> {
          DeviceBuffer bins = device.allocate(input.rows() * binning.rowBytes());
          try {
            return new DeviceIndex(
                contents(cuts, binning, device.bin(binning, bins), arena), bins, arena);
          } catch (RuntimeException | Error e) {
            bins.close();
            throw e;
          }
        });
  }

  @Override
  public void close() {
    session.close();
    freeScratch();
  }

  /** Bins at the narrowest width, and once more if that left no code for missing cells. */
  private <T extends BinnedIndex> T bin(HistogramCuts cuts, BiFunction<Binning, Arena, T> binner) {
    long[][] keys = SavedCuts.keysFor(cuts, roles.features(), job.listener());
    int bins = cuts.mostBins();
    T index = bin(new Binning(keys, widthFor(bins), knownHits), binner);
    if (bins == 1L << index.bits() && index.entries() < input.rows() * input.count()) {
      index.close();
      return bin(new Binning(keys, widthFor(bins + 1), knownHits), binner);
    }
    return index;
  }

  @SuppressWarnings("MustBeClosedChecker") // The index takes over the arena.
  private <T> T bin(Binning binning, BiFunction<Binning, Arena, T> binner) {
    job.begin(Phase.BINS, input.rows() * input.count());
    Arena arena = Arena.ofShared();
    try {
      return binner.apply(binning, arena);
    } catch (RuntimeException | Error e) {
      arena.close();
      throw e;
    }
  }

  private int widthFor(int codes) {
    int needed = codes <= 1 << 8 ? 8 : codes <= 1 << 16 ? 16 : 32;
    if (options.bits() != 0 && options.bits() < needed) {
      throw new GHistException(
          "%d bits cannot hold %d bins, counting missing as one; use %d bits, or fewer bins"
              .formatted(options.bits(), codes, needed));
    }
    return Math.max(needed, options.bits());
  }

  private BinnedIndex.Contents contents(
      HistogramCuts cuts, Binning binning, long[][] hits, Arena arena) {
    for (int f = 0; f < hits.length; f++) {
      // Bins above all that the column's type can hold were left out of the search.
      if (hits[f].length < cuts.feature(f).bins()) {
        hits[f] = Arrays.copyOf(hits[f], cuts.feature(f).bins());
      }
    }
    return new BinnedIndex.Contents(
        cuts,
        input.rows(),
        binning.bits(),
        hits,
        keep(roles.label(), arena),
        keep(roles.weight(), arena));
  }

  private @Nullable HostColumn keep(@Nullable Column column, Arena arena) {
    return column == null ? null : onHost(column).copy(0, column.rows(), arena);
  }

  private List<Features.Feature> features() {
    List<Column> columns = roles.features();
    Features.Feature[] features = new Features.Feature[columns.size()];
    int batch =
        Math.clamp(BITMAP_ROWS_PER_TASK / (1 + columns.getFirst().rows()), 1, features.length);
    job.forEachInBatches(features.length, batch, f -> features[f] = feature(f, columns.get(f)));
    return List.of(features);
  }

  private Features.Feature feature(int position, Column column) {
    ValueType type = saved == null ? column.type().valueType() : saved.feature(position).type();
    return new Features.Feature(
        column instanceof HostColumn host ? host.withoutIdleBitmaps() : column,
        missing == null ? KeyRange.EMPTY : KeyConversion.equalTo(column.type(), type, missing));
  }

  private @Nullable HostColumn weights(String source) {
    Column column = roles.weight();
    if (column == null) {
      return null;
    }
    Weights checked = new Weights(onHost(column), source, job);
    return saved == null ? checked.toFixedPoint(scratch()) : null;
  }

  private HostColumn onHost(Column column) {
    return switch (column) {
      case HostColumn host -> host;
      case DeviceColumn resident -> resident.download(scratch());
    };
  }

  @SuppressWarnings("MustBeClosedChecker") // freeScratch closes the arena.
  private Arena scratch() {
    if (scratch == null) {
      scratch = Arena.ofShared();
    }
    return scratch;
  }

  private void freeScratch() {
    if (scratch != null) {
      scratch.close();
    }
  }
}
