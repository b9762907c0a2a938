package io.ghist.format;

import io.ghist.data.Table;
import java.lang.foreign.Arena;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/** A table together with the mapping or the buffers behind it. */
public final class OpenTable implements AutoCloseable {
  private final Table table;
  private final Runnable release;
  private final AtomicBoolean closed = new AtomicBoolean();

  private OpenTable(Table table, Runnable release) {
    this.table = table;
    this.release = release;
  }

  /** Reads a table into an arena that the result owns. */
  static OpenTable owning(Function<Arena, Table> reader) {
    return owning(reader, () -> {});
  }

  /** As {@link #owning(Function)}, where closing, or a failure, also runs {@code more}. */
  @SuppressWarnings("MustBeClosedChecker") // The table takes over the arena.
  static OpenTable owning(Function<Arena, Table> reader, Runnable more) {
    Arena arena = Arena.ofShared();
    Runnable release =
        () -> {
          arena.close();
          more.run();
        };
    try {
      return new OpenTable(reader.apply(arena), release);
    } catch (RuntimeException | Error e) {
      release.run();
      throw e;
    }
  }

  /** Returns the table, which is valid until this is closed. */
  public Table table() {
    return table;
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      release.run();
    }
  }
}
