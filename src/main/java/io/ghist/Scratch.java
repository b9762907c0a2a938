package io.ghist;

import io.ghist.data.Column;
import io.ghist.data.DeviceColumn;
import io.ghist.data.HostColumn;
import io.ghist.data.Table;
import io.ghist.support.Memory;
import java.lang.foreign.Arena;
import org.jspecify.annotations.Nullable;

/** A build's temporary memory. It opens on first use, as closing it stops every thread briefly. */
final class Scratch implements AutoCloseable {
  private final Memory memory;
  private @Nullable Arena arena;

  Scratch(Memory memory) {
    this.memory = memory;
  }

  Arena arena() {
    if (arena == null) {
      arena = memory.newArena();
    }
    return arena;
  }

  /** Returns a column in host memory, which is a copy if it lay on a device. */
  HostColumn onHost(Column column) {
    return column instanceof DeviceColumn resident
        ? resident.download(arena())
        : (HostColumn) column;
  }

  /** Returns a table with all its columns in host memory. */
  Table onHost(Table table) {
    return new Table(
            table.source(),
            table.columns().stream().map(this::onHost).toList(),
            table.unreadable(),
            table.sparse(),
            table.marks())
        .checkedBy(table::checkUnchanged);
  }

  @Override
  public void close() {
    if (arena != null) {
      arena.close();
    }
  }
}
