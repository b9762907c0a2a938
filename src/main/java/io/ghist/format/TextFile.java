package io.ghist.format;

import io.ghist.support.GHistException;
import io.ghist.support.Job;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Parses a text file: its first line alone, and then the rest in parallel. Of several faults it
 * reports the first, with its line, however the blocks fell to the threads.
 */
final class TextFile implements AutoCloseable {
  private record Outcome<T>(@Nullable T parsed, long lines, Tokens.@Nullable Fault fault) {}

  private final TextBlocks blocks;
  private final char comment;
  private final Job job;

  /** The block that holds the first line. */
  private final Tokens opening;

  private long linesBefore;

  TextFile(InputFile file, char comment, Arena arena, Job job) {
    this.comment = comment;
    this.job = job;
    opening = new Tokens(comment);
    blocks = TextBlocks.of(file, TextBlocks.BYTES, arena);
  }

  /** Shows a parser the first line that is neither blank nor a comment, if there is one. */
  <T> @Nullable T firstLine(Function<Tokens, T> parser) {
    while (!opening.nextLine()) {
      job.checkInterrupt();
      linesBefore += opening.line();
      if (blocks.load(opening) < 0) {
        return null;
      }
    }
    try {
      return parser.apply(opening);
    } catch (Tokens.Fault fault) {
      throw failure(line(), fault.getMessage());
    }
  }

  /** Returns the number of the line that {@link #firstLine} found. */
  long line() {
    return linesBefore + opening.line() + 1;
  }

  /** Returns, in order, what a parser per thread makes of all that has not been read yet. */
  <T> List<T> rest(Supplier<Function<Tokens, T>> parsers) {
    Map<Integer, Outcome<T>> outcomes = new TreeMap<>();
    AtomicBoolean stop = new AtomicBoolean();
    job.forEach(
        (int) Math.min(job.threads(), blocks.expectedBlocks()),
        worker -> {
          Function<Tokens, T> parser = parsers.get();
          try {
            Tokens block = worker == 0 ? opening : new Tokens(comment);
            int number = -1;
            boolean loaded = worker == 0;
            while (loaded || (!stop.get() && (number = blocks.load(block)) >= 0)) {
              loaded = false;
              job.checkInterrupt();
              Outcome<T> outcome = parse(parser, block);
              synchronized (outcomes) {
                outcomes.put(number, outcome);
              }
              if (outcome.fault != null) {
                return;
              }
            }
          } finally {
            stop.set(true);
          }
        });
    List<T> parsed = new ArrayList<>();
    long lines = linesBefore;
    for (Outcome<T> outcome : outcomes.values()) {
      if (outcome.fault != null) {
        throw failure(lines + outcome.fault.line + 1, outcome.fault.getMessage());
      }
      parsed.add(Objects.requireNonNull(outcome.parsed));
      lines += outcome.lines;
    }
    return parsed;
  }

  GHistException failure(long line, @Nullable String problem) {
    return failure(blocks.file.path(), line, problem);
  }

  static GHistException failure(Path file, long line, @Nullable String problem) {
    return new GHistException(place(file, line) + problem);
  }

  /** Starts a message about a line. */
  static String place(Path file, long line) {
    return file + ", line " + line + ": ";
  }

  @Override
  public void close() {
    blocks.close();
  }

  private static <T> Outcome<T> parse(Function<Tokens, T> parser, Tokens block) {
    try {
      T parsed = parser.apply(block);
      return new Outcome<>(parsed, block.line(), null);
    } catch (Tokens.Fault fault) {
      return new Outcome<>(null, 0, fault);
    }
  }
}
