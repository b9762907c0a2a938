package io.ghist.cli;

import static java.util.Objects.requireNonNull;

import io.ghist.Device;
import io.ghist.GHist;
import io.ghist.data.Absent;
import io.ghist.data.Table;
import io.ghist.format.CutsFile;
import io.ghist.format.OpenTable;
import io.ghist.format.Outputs;
import io.ghist.format.TextSetting;
import io.ghist.index.HistogramCuts;
import io.ghist.index.IndexInfo;
import io.ghist.index.Layout;
import io.ghist.support.Memory;
import io.ghist.support.Sizes;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.cli.Option;
import org.jspecify.annotations.Nullable;

final class BuildCommand implements Command {
  private static final Path STANDARD_INPUT = Path.of("/dev/stdin");

  private static final Option OUTPUT =
      Command.output(
          "INDEX", "Where to save. Default: the input's name with .ghist, in this folder.");
  private static final Option MAX_BINS =
      Command.option("max-bins", "N", "The most bins per feature, 2 to 16777216. Default: 255.");
  private static final Option LABEL =
      Command.option("label", "COL", "The column to carry as the label.");
  private static final Option WEIGHT =
      Command.option("weight", "COL", "The column of row weights.");
  private static final Option GROUP =
      Command.option("group", "COL", "The column of query groups to carry.");
  private static final Option IGNORE = Command.option("ignore", "A,B", "Columns to leave out.");
  private static final Option CATEGORICAL =
      Command.option("categorical", "A,B", "Columns whose values are categories, as texts are.");
  private static final Option MISSING =
      Command.option("missing", "VALUE", "A number or text that is missing, like null and NaN.");
  private static final Option ABSENT =
      Command.option(
          "absent", "zero|missing", "What a cell without a sparse entry is. Default: zero.");
  private static final Option LAYOUT =
      Command.option(
          "layout", "auto|dense|sparse", "How bins are stored. Default: auto, the smaller.");
  private static final Option CUTS =
      Command.option("cuts", "INDEX_OR_JSON", "Apply these cuts, by column name.");
  private static final Option BITS =
      Command.option("bits", "8|16|32", "The width of a bin. Default: the narrowest.");
  private static final Option DEVICE =
      Command.option("device", "DEVICE", "auto, cpu, gpu, opencl or opencl:N. Default: auto.");
  private static final Option THREADS =
      Command.option("threads", "N", "Host threads. Default: one per core.");

  private static final Option MEMORY =
      Command.option(
          "memory", "SIZE", "The most memory to take, such as 512M or 2G. Default: the machine's.");
  private static final Option TEMP =
      Command.option("temp", "FOLDER", "Where temporary files go. Default: beside the output.");
  private static final Map<TextSetting, Option> TEXT_OPTIONS = new EnumMap<>(TextSetting.class);

  static {
    for (TextSetting setting : TextSetting.values()) {
      TEXT_OPTIONS.put(
          setting, Command.option(setting.optionName(), setting.argument(), setting.description()));
    }
  }

  @Override
  public Syntax syntax() {
    List<Option> options =
        new ArrayList<>(
            List.of(
                OUTPUT,
                MAX_BINS,
                LABEL,
                WEIGHT,
                GROUP,
                IGNORE,
                CATEGORICAL,
                MISSING,
                ABSENT,
                CUTS,
                LAYOUT,
                BITS,
                DEVICE,
                THREADS,
                MEMORY,
                TEMP));
    options.addAll(TEXT_OPTIONS.values());
    return new Syntax(
        "build",
        "INPUT...",
        "Finds exact cuts, bins every entry and saves the index.",
        options,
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
    GHist.Builder settings = withCandidates(arguments).listener(progress);
    List<Path> files =
        arguments.files("INPUT").stream()
            .map(path -> path.toString().equals("-") ? STANDARD_INPUT : path)
            .toList();
    Path cuts = arguments.path(CUTS);
    Path output = arguments.path(OUTPUT);
    Path target = output != null ? output : defaultOutput(files.getFirst());
    Outputs.check(target, Stream.concat(files.stream(), Stream.ofNullable(cuts)).toList());
    GHist reader = settings.temporaryFolder(temporaryFolder(arguments, target)).build();
    HistogramCuts saved = cuts == null ? null : CutsFile.read(cuts);
    String limit = arguments.text(MEMORY);
    try (progress;
        HeapWatch _ = limit == null ? null : new HeapWatch(Sizes.parse(limit));
        OpenTable input = saved == null ? reader.open(files) : reader.open(files, saved)) {
      Table table = input.table();
      Set<String> known = table.names().collect(Collectors.toSet());
      List<String> ignored = names(arguments, IGNORE, known);
      GHist ghist = reader.withColumns(ignored, Set.copyOf(names(arguments, CATEGORICAL, known)));
      IndexInfo index =
          saved == null ? ghist.save(table, target) : ghist.save(table, saved, target);
      double seconds = (System.nanoTime() - start) / 1e9;
      progress.close();
      for (Option role : List.of(LABEL, WEIGHT, GROUP)) {
        warnIfAbsent(progress, role.getLongOpt(), arguments.text(role), index);
      }
      List<List<String>> lines = Terminal.overview(index);
      lines.add(List.of("size", size(index, table, ignored)));
      lines.add(List.of("device", progress.device()));
      lines.add(List.of("time", Terminal.format("%.3f s", seconds)));
      lines.add(List.of("saved", target.toString()));
      Terminal.print(out, lines);
    }
  }

  /** The system's temporary folder is often memory, while the output's must have room on a disk. */
  private static Path temporaryFolder(Arguments arguments, Path output) {
    Path asked = arguments.path(TEMP);
    if (asked != null && !Files.isDirectory(asked)) {
      throw new UsageException("--temp: there is no folder " + asked);
    }
    if (asked != null) {
      return asked;
    }
    return Outputs.isPipe(output)
        ? Memory.MACHINE.folder()
        : requireNonNull(output.toAbsolutePath().getParent());
  }

  private static GHist.Builder configure(Arguments arguments) {
    if (arguments.has(CUTS) && arguments.has(MAX_BINS)) {
      throw new UsageException("--max-bins cannot change the bins of --cuts");
    }
    GHist.Builder builder = GHist.builder();
    arguments.ifInteger(MAX_BINS, builder::maxBins);
    arguments.ifText(LABEL, builder::label);
    arguments.ifText(WEIGHT, builder::weight);
    arguments.ifText(MISSING, builder::missing);
    TEXT_OPTIONS.forEach(
        (setting, option) -> arguments.ifText(option, value -> builder.text(setting, value)));
    arguments.ifText(GROUP, builder::group);
    arguments.ifText(ABSENT, text -> builder.absent(Absent.parse(text)));
    arguments.ifText(LAYOUT, text -> layout(text).ifPresent(builder::layout));
    arguments.ifInteger(BITS, builder::bits);
    arguments.ifText(DEVICE, text -> builder.device(Device.parse(text)));
    arguments.ifInteger(THREADS, builder::threads);
    arguments.ifText(MEMORY, text -> builder.memory(Sizes.parse(text)));
    return builder;
  }

  /** Before the columns are known, a list may be one name, or several with or without spaces. */
  private static GHist.Builder withCandidates(Arguments arguments) {
    Function<Option, String[]> candidates =
        option ->
            arguments.all(option).stream()
                .flatMap(
                    list ->
                        Stream.concat(
                            Stream.of(list),
                            Stream.of(list.split(",", 0))
                                .flatMap(name -> Stream.of(name, name.strip()))))
                .toArray(String[]::new);
    return configure(arguments)
        .ignore(candidates.apply(IGNORE))
        .categorical(candidates.apply(CATEGORICAL));
  }

  private static Optional<Layout> layout(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "auto" -> Optional.empty();
      case "dense" -> Optional.of(Layout.DENSE);
      case "sparse" -> Optional.of(Layout.SPARSE);
      default ->
          throw new IllegalArgumentException(
              "the layout must be auto, dense or sparse, not '" + text + "'");
    };
  }

  /** Splits a list at its commas and trims the names, except where a column has that very name. */
  private static List<String> names(Arguments arguments, Option option, Set<String> known) {
    return arguments.all(option).stream()
        .flatMap(list -> known.contains(list) ? Stream.of(list) : Stream.of(list.split(",", 0)))
        .map(name -> known.contains(name) ? name : name.strip())
        .distinct()
        .toList();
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
