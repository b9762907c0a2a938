package io.ghist.cli;

import io.ghist.Device;
import io.ghist.GHist;
import io.ghist.data.MissingValue;
import io.ghist.data.Table;
import io.ghist.format.ArrowFiles;
import io.ghist.format.CutsFile;
import io.ghist.format.IndexFile;
import io.ghist.format.OpenTable;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HistogramCuts;
import io.ghist.support.Sizes;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "build",
    description = "Finds exact cuts, bins every entry and saves the index.",
    footer = {
      "",
      "Examples:",
      "  ghist build train.arrow --label y -o train.ghist",
      "  ghist build test.arrow --label y --cuts train.ghist -o test.ghist"
    })
final class BuildCommand implements Runnable {
  private static final Path STANDARD_INPUT = Path.of("/dev/stdin");

  private final PrintStream out;
  private final PrintStream err;

  @Spec
  @SuppressWarnings("NullAway.Init")
  CommandSpec spec;

  @Parameters(
      arity = "1..*",
      paramLabel = "INPUT",
      description = "Arrow IPC files or streams with the same columns; - is standard input.")
  List<Path> inputs = new ArrayList<>();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "INDEX",
      description = "Where to save. Default: the first input's name with .ghist, in this folder.")
  @Nullable Path output;

  @Option(
      names = "--max-bins",
      paramLabel = "N",
      description = "The most bins per feature, 2 to 16777216. Default: 255.")
  @Nullable Integer maxBins;

  @Option(names = "--label", paramLabel = "COL", description = "The column to carry as the label.")
  @Nullable String label;

  @Option(names = "--weight", paramLabel = "COL", description = "The column of row weights.")
  @Nullable String weight;

  @Option(names = "--ignore", paramLabel = "A,B", description = "Columns to leave out.")
  List<String> ignore = new ArrayList<>();

  @Option(
      names = "--missing",
      paramLabel = "VALUE",
      description = "A number that is missing, like null and NaN.")
  @Nullable String missing;

  @Option(
      names = "--cuts",
      paramLabel = "INDEX_OR_JSON",
      description = "Apply these cuts, by column name.")
  @Nullable Path cuts;

  @Option(
      names = "--bits",
      paramLabel = "8|16|32",
      description = "The width of a bin. Default: the narrowest.")
  @Nullable Integer bits;

  @Option(
      names = "--device",
      paramLabel = "auto|cpu|gpu|opencl[:N]",
      description = "Where to run. Default: auto.")
  @Nullable String device;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "Host threads. Default: one per core.")
  @Nullable Integer threads;

  BuildCommand(PrintStream out, PrintStream err) {
    this.out = out;
    this.err = err;
  }

  @Override
  public void run() {
    long start = System.nanoTime();
    ProgressLine progress = new ProgressLine(err);
    GHist.Builder builder = configure().listener(progress);
    List<Path> files =
        inputs.stream().map(path -> path.toString().equals("-") ? STANDARD_INPUT : path).toList();
    Path target = output != null ? output : defaultOutput(files.getFirst());
    Outputs.check(target, Stream.concat(files.stream(), Stream.ofNullable(cuts)).toList());
    HistogramCuts saved = cuts == null ? null : CutsFile.read(cuts);
    try (progress;
        OpenTable input = ArrowFiles.open(files);
        GHistIndexMatrix index = index(builder, input.table(), saved)) {
      long built = System.nanoTime();
      IndexFile.write(index, target);
      progress.close();
      warnIfAbsent(progress, "label", label, index.label().isPresent());
      warnIfAbsent(progress, "weight", weight, index.weight().isPresent());
      List<List<String>> lines = Terminal.overview(index);
      lines.add(List.of("size", size(index, input.table())));
      lines.add(List.of("device", progress.device()));
      double[] seconds = {(built - start) / 1e9, (System.nanoTime() - built) / 1e9};
      lines.add(
          List.of(
              "time", Terminal.format("%.3f s to build, %.3f s to save", seconds[0], seconds[1])));
      lines.add(List.of("saved", target.toString()));
      Terminal.print(out, lines);
    }
  }

  private GHist.Builder configure() {
    if (cuts != null && maxBins != null) {
      throw new ParameterException(
          spec.commandLine(), "--max-bins cannot change the bins of --cuts");
    }
    GHist.Builder builder = GHist.builder();
    set("--max-bins", maxBins, builder::maxBins);
    set("--label", label, builder::label);
    set("--weight", weight, builder::weight);
    set(
        "--missing",
        missing,
        text -> Optional.ofNullable(MissingValue.parse(text)).ifPresent(builder::missing));
    set("--bits", bits, builder::bits);
    set("--device", device, text -> builder.device(Device.parse(text)));
    set("--threads", threads, builder::threads);
    return builder;
  }

  private GHistIndexMatrix index(
      GHist.Builder builder, Table table, @Nullable HistogramCuts saved) {
    set("--ignore", ignore, lists -> lists.forEach(list -> builder.ignore(names(list, table))));
    GHist ghist = builder.build();
    return saved == null ? ghist.index(table) : ghist.index(table, saved);
  }

  private <T> void set(String option, @Nullable T value, Consumer<T> setter) {
    try {
      if (value != null) {
        setter.accept(value);
      }
    } catch (IllegalArgumentException e) {
      throw new ParameterException(spec.commandLine(), option + ": " + e.getMessage(), e);
    }
  }

  /** Splits a list at its commas and trims the names, except where a column has that very name. */
  private static String[] names(String list, Table table) {
    Set<String> known = table.names().collect(Collectors.toSet());
    if (known.contains(list)) {
      return new String[] {list};
    }
    return Stream.of(list.split(",", 0))
        .map(name -> known.contains(name) ? name : name.strip())
        .toArray(String[]::new);
  }

  private static Path defaultOutput(Path input) {
    return Path.of(
        String.valueOf(input.getFileName()).replaceFirst("(?<=.)\\.[^.]*$", "") + ".ghist");
  }

  private static void warnIfAbsent(
      ProgressLine progress, String role, @Nullable String name, boolean found) {
    if (name != null && !found) {
      progress.warning("the input has no column '" + name + "', so the index has no " + role);
    }
  }

  private static String size(GHistIndexMatrix index, Table table) {
    long inputBytes =
        table.columns().stream()
            .filter(column -> index.cuts().indexOf(column.name()) >= 0)
            .mapToLong(column -> column.rows() * column.type().bytes())
            .sum();
    return Terminal.format(
        "%s, %.0f%% of the features' %s",
        Sizes.bytes(index.indexBytes()),
        100.0 * index.indexBytes() / Math.max(1, inputBytes),
        Sizes.bytes(inputBytes));
  }
}
