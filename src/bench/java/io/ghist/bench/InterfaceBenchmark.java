package io.ghist.bench;

import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Times each way into and out of an index. {@code src/bench/run interfaces} starts it. */
@Command(
    name = "src/bench/run interfaces",
    mixinStandardHelpOptions = true,
    description = "Times each way into and out of an index on the CPU, and checks the results.")
public final class InterfaceBenchmark implements Callable<Integer> {
  private static final List<String> TABLES =
      List.of("small", "tall", "wide", "many", "sparse", "narrow");

  @Parameters(
      paramLabel = "NAME",
      description = {
        "A table: small, tall, wide, many, sparse or narrow. Default: all.",
        "Or a case as the output names it, such as export-csv or just export. Default: all."
      })
  List<String> names = List.of();

  @Option(
      names = "--divide",
      paramLabel = "N",
      description = "Generate one in N of the rows; 0.25 gives four times as many.")
  double divisor = 1;

  @Option(
      names = "--seconds",
      paramLabel = "S",
      description = "The time for each case, the first half of it to warm up. Default: 0.2.")
  double seconds = 0.2;

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new InterfaceBenchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    List<String> tables = names.stream().filter(TABLES::contains).toList();
    List<String> cases = names.stream().filter(name -> !TABLES.contains(name)).toList();
    try (CaseTimer timer = new CaseTimer(cases, seconds)) {
      for (String table : tables.isEmpty() ? TABLES : tables) {
        run(table, timer);
      }
      if (timer.isUnused()) {
        System.err.println("these tables have no case among " + cases);
        return 2;
      }
    }
    return 0;
  }

  private void run(String table, CaseTimer timer) throws Exception {
    switch (table) {
      case "small" -> dense(table, 10_000, 20, timer);
      case "tall" -> dense(table, rows(1_000_000), 28, timer);
      case "wide" -> dense(table, rows(10_000), 1_000, timer);
      case "many" -> many(timer);
      case "sparse" -> new SparseCases(table, rows(50_000), 50_000, 100, timer).run(255);
      default -> new SparseCases(table, rows(400_000), 100, 10, timer).run(2, 255);
    }
  }

  private int rows(int all) {
    return Math.max(DenseCases.FEW_ROWS, (int) (all / divisor));
  }

  private static void dense(String table, int rows, int columns, CaseTimer timer) throws Exception {
    try (DenseCases cases = new DenseCases(table, rows, columns, timer)) {
      cases.waysIn();
      cases.apply();
      cases.waysOut();
    }
  }

  /** 50,000 features with 12.7 million cuts. */
  private static void many(CaseTimer timer) throws Exception {
    try (DenseCases cases = new DenseCases("many", 256, 50_000, timer)) {
      cases.storage();
    }
  }
}
