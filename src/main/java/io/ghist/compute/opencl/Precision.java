package io.ghist.compute.opencl;

import io.ghist.compute.Grid;
import io.ghist.compute.Input;
import io.ghist.data.ColumnType;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The size of an input's keys and whether it has weights, for which the kernels are specialised.
 *
 * @param keyWords the 32-bit words of a key, enough for every feature
 * @param valueBytes the size of a value of sparse input
 */
record Precision(int keyWords, boolean weighted, int valueBytes) {
  /** The rows per work-item, as in keys.cl. */
  static final int ITEMS = 8;

  private static final List<String> ROUND_FILES =
      List.of(
          "keys.cl",
          "query.cl",
          "tally.cl",
          "sample.cl",
          "survey.cl",
          "probe.cl",
          "select.cl",
          "gather.cl");

  static Precision of(Input input) {
    boolean wide = IntStream.range(0, input.count()).anyMatch(f -> input.type(f).hasWideKeys());
    return new Precision(wide ? 2 : 1, input.weighted(), input.type(0).bytes());
  }

  /** Returns the words that tally.cl keeps per bucket. */
  int planes(boolean tracksBits) {
    return 1 + (weighted ? 2 : 0) + (tracksBits ? 2 * keyWords : 0);
  }

  ColumnType keyType() {
    return keyWords == 2 ? ColumnType.INT64 : ColumnType.INT32;
  }

  String keyOption() {
    return "-D KEY_BITS=" + keyWords * Integer.SIZE;
  }

  /** Returns the options of the kernels that move sparse entries. */
  String options() {
    return weightOption() + " -D VALUE=" + Cl.unsigned(valueBytes * Byte.SIZE);
  }

  /** Returns the kernels that find cuts. */
  Kernels.Program roundProgram() {
    return new Kernels.Program(ROUND_FILES, weightOption() + " -D MAX_PIECES=" + Grid.MAX_PIECES);
  }

  private String weightOption() {
    return keyOption() + " -D WEIGHTED=" + (weighted ? 1 : 0);
  }
}
