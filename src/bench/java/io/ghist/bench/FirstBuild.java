package io.ghist.bench;

import io.ghist.Device;
import io.ghist.GHist;
import io.ghist.index.GHistIndexMatrix;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Measures the first build of a process, which it starts for the purpose. It needs Linux. */
public final class FirstBuild {
  private FirstBuild() {}

  /** Takes what {@link Case#named} does, then the device and the number of threads. */
  static Cost measure(Object... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(
        List.of("-cp", System.getProperty("java.class.path"), FirstBuild.class.getName()));
    Stream.of(arguments).map(Object::toString).forEach(command::add);
    try {
      return Cost.parse(Peers.run(command).getLast());
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  public static void main(String[] arguments) throws IOException {
    try (Case input =
        Case.named(arguments[0], Integer.parseInt(arguments[1]), Integer.parseInt(arguments[2]))) {
      // This sets the peak to the present size.
      Files.writeString(Path.of("/proc/self/clear_refs"), "5");
      double before = peakMegabytes();
      long start = System.nanoTime();
      GHist ghist =
          input.builder(Device.parse(arguments[3])).threads(Integer.parseInt(arguments[4])).build();
      try (GHistIndexMatrix _ = input.build().apply(ghist)) {
        double millis = (System.nanoTime() - start) / 1e6;
        System.out.println("NaN\t" + millis + "\t" + (peakMegabytes() - before));
      }
    }
  }

  private static double peakMegabytes() throws IOException {
    return Files.readAllLines(Path.of("/proc/self/status")).stream()
        .filter(line -> line.startsWith("VmHWM"))
        .mapToDouble(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024 / 1e6)
        .sum();
  }
}
