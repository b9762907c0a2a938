package io.ghist;

import io.ghist.data.Absent;
import io.ghist.index.Carried;
import io.ghist.index.Layout;
import io.ghist.support.ProgressListener;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The settings that {@link GHist.Builder} describes.
 *
 * @param carried the columns named for the label, the weight and the group
 */
record Options(
    int maxBins,
    Map<Carried, String> carried,
    List<String> ignored,
    @Nullable Number missing,
    @Nullable Absent absent,
    @Nullable Layout layout,
    int bits,
    Device device,
    int threads,
    ProgressListener listener) {
  /** Returns these settings for an index that stays on a device. */
  Options onDevice() {
    return new Options(
        maxBins,
        carried,
        ignored,
        missing,
        absent,
        layout,
        bits,
        device.openClOnly(),
        threads,
        listener);
  }
}
