package io.ghist;

import io.ghist.compute.Backend;
import io.ghist.compute.Input;
import io.ghist.compute.Session;
import io.ghist.compute.opencl.OpenClSession;
import io.ghist.data.Table;
import io.ghist.index.DeviceIndex;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HistogramCuts;
import io.ghist.support.Job;
import org.jspecify.annotations.Nullable;

/** One build: a table to a back end's session, counts to cuts, cuts to bins. */
final class Pipeline implements AutoCloseable {
  private final Options options;
  private final Scratch scratch;
  private final Job job;
  private final Preparation prepared;
  private final Session session;
  private final Cutting cutting;

  /** Opens the table, and finds its cuts unless there are saved ones. */
  Pipeline(Table table, Options options, @Nullable HistogramCuts saved) {
    this.options = options;
    job = options.newJob();
    scratch = new Scratch(options.memory());
    Session opened = null;
    try {
      prepared = new Preparation(table, options, saved, scratch, job);
      Input input = prepared.input;
      Backend backend = options.device().backendFor(input, options.threads());
      job.listener().device(backend.name());
      opened = backend.open(input, job);
      session = opened;
      prepared.report(session, job.listener());
      cutting =
          saved != null
              ? Cutting.reuse(saved, prepared, session, job)
              : Cutting.find(prepared, session, options.maxBins(), job);
    } catch (RuntimeException | Error e) {
      close(opened, scratch);
      throw e;
    }
  }

  HistogramCuts cuts() {
    return cutting.cuts();
  }

  GHistIndexMatrix index() {
    return assembly().onHost();
  }

  DeviceIndex indexOnDevice() {
    return assembly().onDevice((OpenClSession) session);
  }

  @Override
  public void close() {
    close(session, scratch);
  }

  private Assembly assembly() {
    return new Assembly(prepared, session, cutting, options, job);
  }

  private static void close(@Nullable Session session, Scratch scratch) {
    try (scratch) {
      if (session != null) {
        session.close();
      }
    }
  }
}
