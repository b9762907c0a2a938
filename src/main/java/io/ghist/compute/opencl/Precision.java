package io.ghist.compute.opencl;

import io.ghist.compute.Features;

/**
 * The size of an input's keys and whether it has weights, for which the kernels are specialised.
 *
 * @param keyWords the 32-bit words of a key, enough for every feature
 */
record Precision(int keyWords, boolean weighted) {
  static Precision of(Features input) {
    boolean wide = input.list().stream().anyMatch(feature -> feature.type().hasWideKeys());
    return new Precision(wide ? 2 : 1, input.weighted());
  }

  /** Returns the words that tally.cl keeps per bucket. */
  int planes(boolean tracksBits) {
    return 1 + (weighted ? 2 : 0) + (tracksBits ? 2 * keyWords : 0);
  }

  String keyOption() {
    return "-D KEY_BITS=" + keyWords * Integer.SIZE;
  }
}
