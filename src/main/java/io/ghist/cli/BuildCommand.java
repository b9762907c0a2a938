package io.ghist.cli;

import io.ghist.GHist;
import io.ghist.data.Table;
import io.ghist.format.OpenTable;
import io.ghist.index.HistogramCuts;
import io.ghist.index.IndexInfo;
import io.ghist.support.Sizes;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.cli.Option;
import org.jspecify.annotations.Nullable;

final class BuildCommand implements Command {
  private static final Option OUTPUT =
      Command.output(
          "INDEX", "Where to save. Default: the input's name with .ghist, in this folder.");

  @Override
  public Syntax syntax() {
    return new Syntax(
        "build",
        "INPUT...",
        "Finds exact cuts, bins every entry and saves the index.",
        Stream.concat(Stream.of(OUTPUT), BuildOptions.ALL.stream()).toList(),
        List.of(
            "An input is Arrow, Parquet, CSV, TSV, ARFF, LIBSVM or Matrix Market, or a folder of parts.",
            "Several inputs are one table, and - is standard input.",
            "",
            "Examples:",
            "  ghist build train.arrow --label y -o train.ghist",
            "  ghist build test.arrow --label y --cuts train.ghist -o test.ghist"));
  }

  @Override
  public void run(Arguments arguments, PrintStream out, PrintStream err) {
    long start = System.nanoTime();
    ProgressLine progress = new ProgressLine(err);
    BuildOptions options = new BuildOptions(arguments, progress);
    List<Path> files = BuildOptions.inputs(arguments.files("INPUT"));
    Path output = arguments.path(OUTPUT);
    Path target = output != null ? output : defaultOutput(files.getFirst());
    GHist reader = options.settings(target, files).build();
    HistogramCuts saved = options.savedCuts();
    try (progress;
        HeapWatch _ = options.watchHeap();
        OpenTable input = saved == null ? reader.open(files) : reader.open(files, saved)) {
      Table table = input.table();
      GHist ghist = options.forTable(reader, table);
      IndexInfo index =
          saved == null ? ghist.save(table, target) : ghist.save(table, saved, target);
      String time = Terminal.secondsSince(start);
      progress.close();
      for (Option role : BuildOptions.ROLES) {
        warnIfAbsent(progress, role.getLongOpt(), arguments.text(role), index);
      }
      List<List<String>> lines = Terminal.overview(index);
      lines.add(List.of("size", size(index, table, options.ignored(table))));
      lines.add(List.of("device", progress.device()));
      lines.add(List.of("time", time));
      lines.add(List.of("saved", target.toString()));
      Terminal.printSummary(target, lines, out, err);
    }
  }

  private static Path defaultOutput(Path input) {
    return Path.of(
        String.valueOf(input.getFileName()).replaceFirst("(?<=.)\\.[^.]*(\\.gz)?$", "") + ".ghist");
  }

  private static void warnIfAbsent(
      ProgressLine progress, String role, @Nullable String name, IndexInfo index) {
    if (name != null && !index.carried().containsKey(role)) {
      progress.warning("the input has no column '" + name + "', so the index has no " + role);
    }
  }

  private static String size(IndexInfo index, Table table, List<String> ignored) {
    long inputBytes =
        table.columns().stream()
            .filter(column -> index.cuts().indexOf(column.name()) >= 0)
            .mapToLong(column -> column.rows() * column.type().bytes())
            .sum();
    if (inputBytes == 0 && !table.sparse().isEmpty()) {
      inputBytes =
          table.sparse().stream()
              .filter(block -> !ignored.contains(block.name()))
              .mapToLong(block -> block.matrix().get().byteSize())
              .sum();
    }
    return Terminal.format(
        "%s, %.0f%% of the features' %s",
        Sizes.bytes(index.indexBytes()),
        100.0 * index.indexBytes() / Math.max(1, inputBytes),
        Sizes.bytes(inputBytes));
  }
}
