package io.ghist.bench;

import io.ghist.GHist;
import io.ghist.compute.opencl.OpenClDevice;
import io.ghist.compute.opencl.OpenClDevices;
import io.ghist.data.SparseMatrix;
import io.ghist.data.Table;
import io.ghist.format.ArrowVectors;
import io.ghist.format.OpenTable;
import io.ghist.format.TableFiles;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.support.GHistException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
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
        "A file, or a workload: small, tall, wide, ties, holes, sparse, shuffled, broad or broad10.",
        "Default: all workloads."
      })
  List<String> inputs =
      Stream.concat(Stream.of(Workload.values()), Stream.of(SparseWorkload.values()))
          .map(Object::toString)
          .toList();

  @Option(names = "--divide", paramLabel = "N", description = "Generate one in N of the rows.")
  int divisor = 1;

  @Option(names = "--max-bins", paramLabel = "N", description = "Default: 255.")
  int maxBins = GHist.DEFAULT_MAX_BINS;

  @Option(names = "--no-peers", description = "Time ghist alone.")
  boolean noPeers;

  @Option(names = "--no-gpu", description = "Time the CPU alone.")
  boolean noGpu;

  private OpenClDevice gpu;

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
    gpu = noGpu ? null : OpenClDevices.bestGpu().orElse(null);
    int cores = Runtime.getRuntime().availableProcessors();
    System.out.printf(
        "%d cores, %s, %d bins%n%n", cores, gpu == null ? "no GPU" : gpu.name(), maxBins);
    for (String input : inputs) {
      named(Workload.values(), input)
          .ifPresentOrElse(
              this::run,
              () ->
                  named(SparseWorkload.values(), input)
                      .ifPresentOrElse(this::run, () -> run(Path.of(input))));
    }
    return 0;
  }

  private static <T> Optional<T> named(T[] workloads, String name) {
    return Stream.of(workloads).filter(each -> each.toString().equals(name)).findAny();
  }

  private void run(Workload workload) {
    try (BufferAllocator allocator = new RootAllocator();
        VectorSchemaRoot batch = workload.generate(divisor, allocator)) {
      compare(workload.toString(), ArrowVectors.view(batch), ghist -> ghist.index(batch));
    }
  }

  private void run(SparseWorkload workload) {
    SparseMatrix matrix = workload.generate(divisor);
    compare(workload.toString(), Table.of(matrix), ghist -> ghist.index(matrix));
  }

  /** Takes the file's sparse features, or else its columns of numbers. */
  private void run(Path file) {
    try (OpenTable open = TableFiles.open(file)) {
      SparseMatrix matrix = Comparison.matrix(open.table());
      Table table = matrix != null ? Table.of(matrix) : Table.of(open.table().columns());
      compare(file.toString(), table, ghist -> ghist.index(table));
    }
  }

  private void compare(String name, Table table, Function<GHist, GHistIndexMatrix> build) {
    Comparison.printHeading(name, table);
    Map<String, Double> peers = noPeers ? Map.of() : Peers.time(table, gpu != null, maxBins);
    new Comparison(table, build, GHist.builder().maxBins(maxBins), peers).run(gpu, maxBins);
  }
}
