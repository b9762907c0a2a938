package io.ghist.format;

import static java.util.Objects.requireNonNull;

import io.ghist.support.Job;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongFunction;

/** Writes things in order, each while the next is being made on the other threads. */
final class Overlap {
  /** Takes a thing, on any of the job's threads. */
  interface Writer<T> {
    void write(T thing) throws IOException;
  }

  private Overlap() {}

  /** Only two things are in use at a time, so thing i may reuse the memory of thing i - 2. */
  static <T> void run(long count, Job job, LongFunction<T> maker, Writer<T> writer)
      throws IOException {
    if (count == 0) {
      return;
    }
    AtomicReference<T> made = new AtomicReference<>(maker.apply(0));
    try {
      for (long i = 1; i <= count; i++) {
        T ready = requireNonNull(made.get());
        long next = i;
        job.forEach(
            next < count ? 2 : 1,
            task -> {
              if (task == 0) {
                write(ready, writer);
              } else {
                made.set(maker.apply(next));
              }
            });
      }
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
  }

  private static <T> void write(T thing, Writer<T> writer) {
    try {
      writer.write(thing);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
