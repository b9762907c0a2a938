package io.ghist;

import io.ghist.support.ProgressListener;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The settings that {@link GHist.Builder} describes. */
record Options(
    int maxBins,
    @Nullable String label,
    @Nullable String weight,
    List<String> ignored,
    @Nullable Number missing,
    int bits,
    Device device,
    int threads,
    ProgressListener listener) {
  /** Returns these settings for an index that stays on a device. */
  Options onDevice() {
    return new Options(
        maxBins, label, weight, ignored, missing, bits, device.openClOnly(), threads, listener);
  }
}
