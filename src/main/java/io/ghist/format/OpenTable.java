package io.ghist.format;

import io.ghist.data.Table;
import java.util.concurrent.atomic.AtomicBoolean;

/** A table together with the mapping or the buffers behind it. */
public final class OpenTable implements AutoCloseable {
  private final Table table;
  private final Runnable release;
  private final AtomicBoolean closed = new AtomicBoolean();

  OpenTable(Table table, Runnable release) {
    this.table = table;
    this.release = release;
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
