package io.ghist.bench;

import io.ghist.GHist;
import io.ghist.compute.opencl.OpenClDevice;
import io.ghist.compute.opencl.OpenClDevices;
import io.ghist.data.Table;
import io.ghist.format.ArrowFiles;
import io.ghist.format.ArrowVectors;
import io.ghist.format.OpenTable;
import io.ghist.support.GHistException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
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
      description = "small, tall, wide, ties, holes, or an Arrow file. Default: all five.")
  List<String> inputs = Stream.of(Workload.values()).map(Workload::toString).toList();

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
          if (!(failure instanceof GHistException || failure instanceof IOException)) {
            throw failure;
          }
          System.err.println(failure.getMessage());
          return 1;
        });
    System.exit(command.execute(arguments));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    gpu = noGpu ? null : OpenClDevices.bestGpu().orElse(null);
    int cores = Runtime.getRuntime().availableProcessors();
    System.out.printf(
        "%d cores, %s, %d bins%n%n", cores, gpu == null ? "no GPU" : gpu.name(), maxBins);
    for (String input : inputs) {
      Optional<Workload> workload =
          Stream.of(Workload.values()).filter(each -> each.toString().equals(input)).findAny();
      if (workload.isPresent()) {
        run(workload.get());
      } else {
        run(Path.of(input));
      }
    }
    return 0;
  }

  private void run(Workload workload) throws IOException, InterruptedException {
    try (BufferAllocator allocator = new RootAllocator();
        VectorSchemaRoot batch = workload.generate(divisor, allocator)) {
      Table table = ArrowVectors.view(batch);
      Comparison.printHeading(workload.toString(), table);
      Map<String, Double> peers = noPeers ? Map.of() : timePeers(batch);
      new Comparison(table, ghist -> ghist.index(batch), builder(), peers).run(gpu, maxBins);
    }
  }

  /** Takes the columns of numbers, which is what the peers' script does too. */
  private void run(Path file) throws IOException, InterruptedException {
    try (OpenTable open = ArrowFiles.open(file)) {
      Table table = Table.of(open.table().columns());
      Comparison.printHeading(file.toString(), table);
      Map<String, Double> peers = noPeers ? Map.of() : Peers.time(file, gpu != null, maxBins);
      new Comparison(table, ghist -> ghist.index(table), builder(), peers).run(gpu, maxBins);
    }
  }

  private Map<String, Double> timePeers(VectorSchemaRoot batch)
      throws IOException, InterruptedException {
    Path file = Files.createTempFile("ghist-bench", ".arrow");
    try {
      try (ArrowFileWriter writer =
          new ArrowFileWriter(batch, null, FileChannel.open(file, StandardOpenOption.WRITE))) {
        writer.writeBatch();
      }
      return Peers.time(file, gpu != null, maxBins);
    } finally {
      Files.delete(file);
    }
  }

  private GHist.Builder builder() {
    return GHist.builder().maxBins(maxBins);
  }
}
