package io.ghist.cli;

import io.ghist.support.NativeMemory;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.List;

/** The run from which the launcher's cache of classes is recorded. It touches every format. */
public final class Rehearsal {
  private static final long LARGE_BLOCK = 8 << 20;

  private Rehearsal() {}

  /** Takes an Arrow file, the name of a float column in it, and a folder to write to. */
  public static void main(String[] arguments) {
    String index = Path.of(arguments[2], "index.ghist").toString();
    String other = Path.of(arguments[2], "other.ghist").toString();
    run("build", arguments[0], "-o", other);
    run("build", arguments[0], "--label", arguments[1], "-o", index);
    for (String name : List.of("table.parquet", "table.csv")) {
      String table = Path.of(arguments[2], name).toString();
      run("export", index, "-o", table);
      run("build", table, "-o", other);
    }
    // The sample is too small for blocks from the C library, whose first call takes long to link.
    try (Arena arena = Arena.ofConfined()) {
      NativeMemory.allocate(arena, LARGE_BLOCK).fill((byte) 0);
    }
  }

  /** A command that fails only leaves some classes out of the cache. */
  private static void run(String... arguments) {
    int _ = Main.run(arguments, System.out, System.err);
  }
}
