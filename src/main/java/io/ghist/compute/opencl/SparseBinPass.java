package io.ghist.compute.opencl;

import io.ghist.compute.Binning;
import io.ghist.compute.SparseFeatures;
import io.ghist.data.DeviceColumn;
import io.ghist.data.KeyRange;
import io.ghist.index.DeviceIndex;
import io.ghist.index.SparseCodes;
import java.util.List;

/** Launches bin_sparse.cl on rows of sparse input, and adds up their hit counts. */
final class SparseBinPass implements AutoCloseable {
  private static final List<String> FILES = List.of("keys.cl", "entries.cl", "bin_sparse.cl");

  /** The fields of {@code Feature} in bin_sparse.cl. */
  private static final int FEATURE_FIELDS = 4;

  private final OpenClSession session;
  private final SparseFeatures input;
  private final Binning binning;
  private final DeviceCuts cuts;
  private final ClBuffer features;

  SparseBinPass(OpenClSession session, SparseFeatures input, Binning binning) {
    this.session = session;
    this.input = input;
    this.binning = binning;
    cuts = DeviceCuts.upload(session.context, session.precision, binning, session.job);
    try {
      features = session.context.upload(describe(cuts.starts(), binning.codes()), session.job);
    } catch (RuntimeException | Error e) {
      cuts.close();
      throw e;
    }
  }

  /** Returns the bins of some rows, whose column indices it overwrites with the entries' codes. */
  DeviceIndex.Buffers bin(DeviceRows rows) {
    Context context = session.context;
    ColumnTable all = new ColumnTable(1);
    all.set(0, input.matrix().type(), KeyRange.EMPTY, rows.entries, 0, DeviceColumn.NO_NULLS, 0);
    try (ClBuffer column = all.upload(context, session.job)) {
      context.launchOver(
          rows.entries,
          new Kernels.Program(FILES, session.precision.keyOption()),
          "bin_sparse",
          rows.values,
          column,
          rows.indices,
          features,
          input.count(),
          cuts.keys(),
          cuts.counters(),
          cuts.labels(),
          cuts.flags());
    }
    cuts.collectHits();
    session.job.advance(rows.entries);
    return new LayoutPass(context, rows.rows, input.count(), session.job)
        .compact(rows, binning.storage());
  }

  long[][] hitCounts() {
    return cuts.hitCounts();
  }

  @Override
  public void close() {
    features.close();
    cuts.close();
  }

  private long[] describe(long[] cutStarts, SparseCodes codes) {
    long[] fields = new long[input.count() * FEATURE_FIELDS];
    for (int f = 0; f < input.count(); f++) {
      KeyRange missing = input.missing(f);
      fields[f * FEATURE_FIELDS] = missing.low();
      fields[f * FEATURE_FIELDS + 1] = missing.high();
      fields[f * FEATURE_FIELDS + 2] =
          Cl.join((int) cutStarts[f], (int) (cutStarts[f + 1] - cutStarts[f]));
      fields[f * FEATURE_FIELDS + 3] = Cl.join(codes.offset(f), codes.unstored(f));
    }
    return fields;
  }
}
