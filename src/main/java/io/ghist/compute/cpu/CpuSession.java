package io.ghist.compute.cpu;

import io.ghist.compute.Answer;
import io.ghist.compute.Input;
import io.ghist.compute.Query;
import io.ghist.compute.Session;
import io.ghist.compute.SortedColumn;
import io.ghist.compute.Tuning;
import io.ghist.support.Job;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Finds cuts in columns that are spans of host memory, whichever form the input had. */
abstract sealed class CpuSession implements Session permits DenseSession, SparseSession {
  private static final Tuning TUNING =
      new Tuning(32768, 8, 32768, 32, 8192, 8192, 6, 1 << 21, true);

  /** A task should sort about this many keys, a feature counting for a few more than it has. */
  private static final long KEYS_PER_TASK = 1 << 15;

  private static final long KEYS_PER_FEATURE = 64;

  final Job job;
  private final boolean weighted;

  CpuSession(Input input, Job job) {
    this.job = job;
    weighted = input.weighted();
  }

  abstract Span span(int feature);

  /** Hears of a whole pass over a feature, before anything relies on what that found. */
  abstract void endPass(int feature, long fingerprint);

  @Override
  public final Tuning tuning() {
    return TUNING;
  }

  @Override
  public final List<Answer> answer(List<Query> round) {
    Answer[] answers = new Answer[round.size()];
    job.forEach(answers.length, i -> answers[i] = answer(round.get(i)));
    return List.of(answers);
  }

  private Answer answer(Query query) {
    ColumnScan scan = new ColumnScan(span(query.feature()), query, job);
    Answer answer = scan.run();
    if (!(query instanceof Query.Sample)) {
      endPass(query.feature(), scan.fingerprint());
    }
    return answer;
  }

  @Override
  public final void sort(int[] features, SortedColumn.Reader reader) {
    long keys = Arrays.stream(features).mapToLong(f -> KEYS_PER_FEATURE + entries(f)).sum();
    int batch = Math.clamp(KEYS_PER_TASK * features.length / keys / 4, 1, features.length);
    AtomicInteger next = new AtomicInteger();
    job.forEach(
        Math.clamp(keys / KEYS_PER_TASK * 4, 1, job.threads()),
        _ -> {
          SortedColumn column = new SortedColumn(weighted);
          for (int from = next.getAndAdd(batch);
              from < features.length;
              from = next.getAndAdd(batch)) {
            job.checkInterrupt();
            for (int i = from; i < Math.min(features.length, from + batch); i++) {
              read(features[i], column);
              column.sort();
              reader.read(features[i], column);
            }
          }
        });
  }

  private void read(int feature, SortedColumn column) {
    Span span = span(feature);
    long fingerprint = 0;
    KeyBlock block = KeyBlock.get();
    column.reset(Math.toIntExact(span.length()));
    for (long row = 0; row < span.length(); row += KeyBlock.ROWS) {
      block.load(span, row, (int) Math.min(KeyBlock.ROWS, span.length() - row));
      fingerprint += block.fingerprint();
      block.appendPresent(column, span.weights() != null);
    }
    endPass(feature, fingerprint);
  }
}
