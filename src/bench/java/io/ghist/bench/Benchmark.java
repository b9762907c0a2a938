package io.ghist.bench;

import io.ghist.GHist;
import io.ghist.compute.opencl.OpenClDevice;
import io.ghist.compute.opencl.OpenClDevices;
import io.ghist.support.GHistException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The benchmark that {@code src/bench/run} starts. */
@Command(
    name = "src/bench/run",
    mixinStandardHelpOptions = true,
    description = "Times ghist and its peers on the same data, and checks ghist's result.")
public final class Benchmark implements Callable<Integer> {
  @Parameters(
      paramLabel = "INPUT",
      description = {
        "A file, a workload or variation of docs/performance.md, or 'variations' for all of those.",
        "NAME/N takes one in N of the rows. Default: all workloads."
      })
  List<String> inputs =
      Stream.concat(Stream.of(Workload.values()), Stream.of(SparseWorkload.values()))
          .map(Object::toString)
          .toList();

  @Option(names = "--divide", paramLabel = "N", description = "Generate one in N of the rows.")
  int divisor = 1;

  @Option(names = "--max-bins", paramLabel = "N", description = "Default: 255.")
  int maxBins = GHist.DEFAULT_MAX_BINS;

  @Option(names = "--threads", paramLabel = "N", description = "ghist's. Default: all cores.")
  int threads = Runtime.getRuntime().availableProcessors();

  @Option(names = "--seconds", description = "The time for each path or peer. Default: 4.")
  double seconds = 4;

  @Option(names = "--cold", description = "Also measure each path's first build in a new process.")
  boolean cold;

  @Option(names = "--auto", description = "Also time the device auto.")
  boolean auto;

  @Option(
      names = "--peers",
      split = ",",
      paramLabel = "NAME",
      description = "Default: ${DEFAULT-VALUE}.")
  List<String> peers = Peers.ALL;

  @Option(names = "--no-peers", description = "Time ghist alone.")
  boolean noPeers;

  @Option(names = "--no-gpu", description = "Time the CPU alone.")
  boolean noGpu;

  @Option(names = "--no-reference", description = "Check only that the paths agree.")
  boolean noReference;

  public static void main(String[] arguments) {
    CommandLine command = new CommandLine(new Benchmark());
    command.setExecutionExceptionHandler(
        (failure, _, _) -> {
          if (!(failure instanceof GHistException || failure instanceof UncheckedIOException)) {
            throw failure;
          }
          System.err.println(failure.getMessage());
          return 1;
        });
    System.exit(command.execute(arguments));
  }

  @Override
  public Integer call() {
    OpenClDevice gpu = noGpu ? null : OpenClDevices.bestGpu().orElse(null);
    int cores = Runtime.getRuntime().availableProcessors();
    System.out.printf("%d cores, %s%n%n", cores, gpu == null ? "no GPU" : gpu.name());
    for (String name : inputs.stream().flatMap(Benchmark::expand).toList()) {
      try (Case input = Case.named(name, divisor, maxBins)) {
        new Comparison(name, input, this).run(gpu);
      }
    }
    return 0;
  }

  private static Stream<String> expand(String input) {
    return input.equals("variations")
        ? Stream.of(Variation.values()).map(Object::toString)
        : Stream.of(input);
  }
}
