package io.ghist;

import io.ghist.compute.cpu.CpuBackend;
import io.ghist.compute.opencl.OpenClBackend;
import io.ghist.compute.opencl.OpenClDevice;
import io.ghist.compute.opencl.OpenClDevices;
import io.ghist.data.Absent;
import io.ghist.index.Carried;
import io.ghist.parts.Site;
import io.ghist.support.Internal;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The settings of {@link GHist.Builder} that a table in parts takes, in a form that can travel to
 * the parts.
 *
 * @param device a text that {@link Device#parse} reads
 */
@Internal
public record PartSettings(
    int maxBins,
    Map<Carried, String> carried,
    List<String> categorical,
    @Nullable String missing,
    @Nullable Absent absent,
    String device)
    implements Serializable {
  /** Returns the settings for binning with cuts, which bring the others with them. */
  public static PartSettings forBinning(Map<Carried, String> carried, String device) {
    return new PartSettings(GHist.DEFAULT_MAX_BINS, carried, List.of(), null, null, device);
  }

  /** Returns whether the device is the CPU, or left to ghist. */
  public boolean allowsCpu() {
    return device.matches("auto|cpu");
  }

  GHist.Builder builder(Site site) {
    GHist.Builder builder =
        GHist.builder()
            .maxBins(maxBins)
            .categorical(categorical.toArray(String[]::new))
            .device(deviceAt(site))
            .threads(site.threads())
            .listener(SparingListener.SHARED);
    carried.forEach(
        (role, column) -> {
          switch (role) {
            case LABEL -> builder.label(column);
            case WEIGHT -> builder.weight(column);
            case GROUP -> builder.group(column);
          }
        });
    if (missing != null) {
      builder.missing(missing);
    }
    return absent == null ? builder : builder.absent(absent);
  }

  /** A GPU that is set aside for the work is meant to be used, and no other is. */
  private Device deviceAt(Site site) {
    Device asked = Device.parse(device);
    if (site.gpu().isEmpty() || !(asked.equals(Device.AUTO) || asked.equals(Device.GPU))) {
      return asked;
    }
    List<OpenClDevice> gpus = OpenClDevices.all().stream().filter(OpenClDevice::isGpu).toList();
    if (gpus.isEmpty()) {
      return asked;
    }
    // A container sees only its own GPUs, under other numbers than its host has for them.
    OpenClBackend own = new OpenClBackend(gpus.get(site.gpu().getAsInt() % gpus.size()));
    return new Device(
        asked.toString(),
        (input, _) -> asked.fallsBack() && own.slicesSparse(input) ? new CpuBackend() : own);
  }
}
