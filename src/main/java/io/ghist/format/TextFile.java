package io.ghist.format;

import io.ghist.support.GHistException;
import io.ghist.support.Job;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Parses a text file: its first line alone, and then the rest in parallel. Of several faults it
 * reports the first, with its line, however the blocks fell to the threads.
 */
final class TextFile implements AutoCloseable {
  /** Parses one thread's blocks, each in three steps. */
  interface Parser {
    void parse(Tokens block);

    /** Claims the places of what it parsed. Blocks do so one at a time, in the file's order. */
    void claim();

    /** Moves what it parsed to those places. */
    void store();
  }

  private final TextBlocks blocks;
  private final char comment;
  private final Job job;

  /** The block that holds the first line. */
  private final Tokens opening;

  private int openingNumber = -1;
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
      openingNumber++;
    }
    try {
      return parser.apply(opening);
    } catch (Tokens.Fault fault) {
      throw failure(line(), fault.getMessage());
    }
  }

  /** Returns the number of the line that {@link #firstLine} found, until {@link #rest}. */
  long line() {
    return linesBefore + opening.line() + 1;
  }

  /** Has a parser per thread go through all that has not been read yet. */
  void rest(Supplier<Parser> parsers) {
    Turns turns = new Turns(openingNumber);
    job.forEach(
        (int) Math.min(job.threads(), blocks.expectedBlocks()),
        worker -> {
          try {
            parseBlocks(parsers.get(), worker == 0, turns);
          } catch (RuntimeException | Error e) {
            turns.abandon();
            throw e;
          }
        });
  }

  private void parseBlocks(Parser parser, boolean opens, Turns turns) {
    Tokens block = opens ? opening : new Tokens(comment);
    boolean going = !opens || parse(parser, block, openingNumber, turns);
    for (int number; going && (number = blocks.load(block)) >= 0; ) {
      going = parse(parser, block, number, turns);
    }
  }

  /** Returns false if another block has failed. */
  private boolean parse(Parser parser, Tokens block, int number, Turns turns) {
    job.checkInterrupt();
    try {
      parser.parse(block);
    } catch (Tokens.Fault fault) {
      return turns.take(
          number,
          () -> {
            throw failure(linesBefore + fault.line + 1, fault.getMessage());
          });
    }
    boolean claimed =
        turns.take(
            number,
            () -> {
              linesBefore += block.line();
              parser.claim();
            });
    if (claimed) {
      parser.store();
    }
    return claimed;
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
}
