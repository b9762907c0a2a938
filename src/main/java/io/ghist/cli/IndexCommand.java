package io.ghist.cli;

import io.ghist.format.IndexFile;
import io.ghist.index.GHistIndexMatrix;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Parameters;

/** A command that works on one saved index. */
abstract class IndexCommand implements Callable<Integer> {
  @Parameters(paramLabel = "INDEX", description = "A file that ghist build saved.")
  @SuppressWarnings("NullAway.Init")
  Path path;

  @Override
  public final Integer call() throws IOException {
    try (GHistIndexMatrix index = IndexFile.read(path)) {
      run(index);
    }
    return 0;
  }

  abstract void run(GHistIndexMatrix index) throws IOException;
}
