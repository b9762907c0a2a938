package io.ghist;

import io.ghist.compute.Backend;
import io.ghist.compute.Session;
import io.ghist.compute.Windowed;
import io.ghist.compute.opencl.OpenClSession;
import io.ghist.data.Table;
import io.ghist.format.IndexFile;
import io.ghist.format.Outputs;
import io.ghist.index.BinnedIndex;
import io.ghist.index.DeviceIndex;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HistogramCuts;
import io.ghist.index.IndexInfo;
import io.ghist.support.DeviceFailure;
import io.ghist.support.GHistException;
import io.ghist.support.Job;
import java.nio.file.Path;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One build: a table to a back end's session, counts to cuts, cuts to bins. */
final class Pipeline {
  private final Table table;
  private final Options options;
  private final Job job;
  private final Preparation prepared;
  private final Session session;
  private final Cutting cutting;

  private Pipeline(
      Table table,
      Options options,
      @Nullable HistogramCuts saved,
      Preparation prepared,
      Session session,
      Job job) {
    this.table = table;
    this.options = options;
    this.job = job;
    this.prepared = prepared;
    this.session = session;
    prepared.report(session, job.listener());
    cutting =
        saved != null
            ? Cutting.reuse(saved, prepared, session, job)
            : Cutting.find(prepared, session, options.maxBins(), job);
  }

  /**
   * Finds a table's cuts unless there are saved ones, and returns what {@code goal} makes of them.
   */
  static <T> T run(
      Table table, Options options, @Nullable HistogramCuts saved, Function<Pipeline, T> goal) {
    try (Scratch scratch = new Scratch(options.memory())) {
      HistogramCuts named = PositionalCuts.named(table, options, saved, scratch);
      try {
        return attempt(table, options, named, scratch, goal);
      } catch (DeviceFailure e) {
        String warning = options.device().fallBackFrom(e);
        Table onHost = fetch(table, scratch, e);
        options.listener().warning(warning);
        return attempt(onHost, options.on(Device.CPU), named, scratch, goal);
      }
    } catch (RuntimeException | InternalError e) {
      // A file that changes can cause any failure, and is then the one to report.
      table.checkUnchanged();
      throw e;
    }
  }

  private static Table fetch(Table table, Scratch scratch, DeviceFailure first) {
    try {
      return scratch.onHost(table);
    } catch (DeviceFailure e) {
      throw new GHistException(
          first.problem() + ", and the input cannot be fetched from it; build from host memory", e);
    }
  }

  private static <T> T attempt(
      Table table,
      Options options,
      @Nullable HistogramCuts saved,
      Scratch scratch,
      Function<Pipeline, T> goal) {
    Job job = options.newJob(table);
    Preparation prepared = new Preparation(table, options, saved, scratch, job);
    Backend backend = options.device().backendFor(prepared.input, job.threads());
    job.listener().device(backend.name());
    try (Session session = backend.open(prepared.input, job)) {
      return goal.apply(new Pipeline(table, options, saved, prepared, session, job));
    } catch (IndexOutOfBoundsException e) {
      prepared.checkUnchanged();
      throw e;
    }
  }

  HistogramCuts cuts() {
    checkUnchanged();
    return cutting.cuts();
  }

  GHistIndexMatrix index() {
    return checked(assembly().onHost());
  }

  DeviceIndex indexOnDevice() {
    return checked(assembly().onDevice((OpenClSession) session));
  }

  IndexInfo save(Path path) {
    Assembly assembly = assembly();
    // What has gone down a pipe cannot be taken back if the build fails or starts again.
    if (!Outputs.isPipe(path)
        && session instanceof Windowed windows
        && assembly.isWorthStreaming()) {
      return assembly.stream(windows, path, this::checkUnchanged);
    }
    try (GHistIndexMatrix index = checked(assembly.onHost())) {
      IndexFile.write(index, path);
      return index.info();
    }
  }

  private Assembly assembly() {
    return new Assembly(prepared, session, cutting, options, job);
  }

  private void checkUnchanged() {
    table.checkUnchanged();
    prepared.checkUnchanged();
  }

  private <T extends BinnedIndex> T checked(T index) {
    try {
      checkUnchanged();
      return index;
    } catch (RuntimeException e) {
      index.close();
      throw e;
    }
  }
}
