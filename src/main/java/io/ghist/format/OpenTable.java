package io.ghist.format;

import io.ghist.data.Table;
import io.ghist.support.Memory;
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

  /** Takes a table that has nothing to release. */
  static OpenTable of(Table table) {
    return new OpenTable(table, () -> {});
  }

  /** Reads a table into an arena that the result owns. */
  static OpenTable owning(Memory memory, Function<Arena, Table> reader) {
    return owning(memory, reader, () -> {});
  }

  /** As {@link #owning(Memory, Function)}, where closing, or a failure, also runs {@code more}. */
  static OpenTable owning(Memory memory, Function<Arena, Table> reader, Runnable more) {
    Arena arena = memory.newArena();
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
