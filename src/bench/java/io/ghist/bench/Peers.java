package io.ghist.bench;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Times the other libraries on an Arrow file, in the Python that {@code GHIST_PYTHON} names. */
final class Peers {
  static final List<String> CPU = List.of("xgboost", "lightgbm", "scikit-learn");
  static final String GPU_FROM_HOST = "xgboost-cuda-host";
  static final String GPU_RESIDENT = "xgboost-cuda";

  private Peers() {}

  /** Returns the milliseconds of each peer that is installed. The script says which are not. */
  static Map<String, Double> time(Path file, boolean withGpu, int maxBins)
      throws IOException, InterruptedException {
    String python = Objects.requireNonNullElse(System.getenv("GHIST_PYTHON"), "python3");
    Path script = Path.of(System.getProperty("ghist.root", "."), "src/bench/python/peers.py");
    List<String> command =
        new ArrayList<>(List.of(python, script.toString(), file.toString(), "" + maxBins));
    command.addAll(CPU);
    if (withGpu) {
      command.addAll(List.of(GPU_FROM_HOST, GPU_RESIDENT));
    }
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    Map<String, Double> millis = new LinkedHashMap<>();
    try (BufferedReader lines = process.inputReader()) {
      lines
          .lines()
          .map(line -> line.split("\t", 2))
          .forEach(pair -> millis.put(pair[0], Double.valueOf(pair[1])));
    }
    if (process.waitFor() != 0) {
      throw new IOException("the peers failed; --no-peers runs without them");
    }
    return millis;
  }
}
