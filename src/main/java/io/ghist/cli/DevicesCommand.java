package io.ghist.cli;

import io.ghist.compute.opencl.OpenClDevice;
import io.ghist.compute.opencl.OpenClDevices;
import io.ghist.support.Sizes;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

final class DevicesCommand implements Command {
  @Override
  public Syntax syntax() {
    return new Syntax("devices", "", "Lists what --device can name.", List.of(), List.of());
  }

  @Override
  public void run(Arguments arguments, PrintStream out, PrintStream err) {
    arguments.allowOperands(0);
    List<List<String>> lines = new ArrayList<>();
    lines.add(
        List.of(
            "cpu",
            "Java, " + Terminal.count(Runtime.getRuntime().availableProcessors(), "thread")));
    List<OpenClDevice> devices = OpenClDevices.all();
    for (int i = 0; i < devices.size(); i++) {
      OpenClDevice device = devices.get(i);
      boolean best = OpenClDevices.bestGpu().equals(Optional.of(device));
      lines.add(
          List.of(
              "opencl:" + i + (best ? ", gpu" : ""),
              Terminal.format(
                  "%s (%s), %s, %s, %s",
                  device.name(),
                  device.isGpu() ? "GPU" : "not a GPU",
                  Terminal.count(device.computeUnits(), "compute unit"),
                  Sizes.bytes(device.memoryBytes()),
                  device.platformName())));
    }
    Terminal.print(out, lines);
    if (OpenClDevices.bestGpu().isEmpty()) {
      out.println(devices.isEmpty() ? "No GPU: " + OpenClDevices.describe() + "." : "No GPU.");
    }
  }
}
