package io.ghist.cli;

import static java.util.Objects.requireNonNull;

import io.ghist.Device;
import io.ghist.GHist;
import io.ghist.data.Absent;
import io.ghist.data.Table;
import io.ghist.format.CutsFile;
import io.ghist.format.Outputs;
import io.ghist.format.TextSetting;
import io.ghist.index.HistogramCuts;
import io.ghist.index.Layout;
import io.ghist.support.Memory;
import io.ghist.support.Sizes;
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

/** The options that say how a table is read and binned, and the settings that they amount to. */
final class BuildOptions {
  private static final Path STANDARD_INPUT = Path.of("/dev/stdin");

  private static final Option MAX_BINS =
      Command.option("max-bins", "N", "The most bins per feature, 2 to 16777216. Default: 255.");
  static final Option LABEL = Command.option("label", "COL", "The column of the label.");
  static final Option WEIGHT = Command.option("weight", "COL", "The column of row weights.");
  static final Option GROUP =
      Command.option("group", "COL", "The column of query groups, which is no feature.");
  static final Option IGNORE = Command.option("ignore", "A,B", "Columns to leave out.");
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
      Command.option(
          "cuts",
          "INDEX_OR_JSON",
          "Apply these cuts: ghist's by name, another trainer's by position.");
  private static final Option BITS =
      Command.option("bits", "8|16|32", "The width of a bin. Default: the narrowest.");
  private static final Option DEVICE =
      Command.option("device", "DEVICE", "auto, cpu, gpu, opencl or opencl:N. Default: auto.");
  static final Option THREADS =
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

  /** The columns that an index carries. */
  static final List<Option> ROLES = List.of(LABEL, WEIGHT, GROUP);

  /** What decides the features and their bins, and is therefore settled in a saved index. */
  static final List<Option> BINNING =
      List.of(MAX_BINS, IGNORE, CATEGORICAL, MISSING, ABSENT, CUTS, LAYOUT, BITS);

  /** What any table may need, even one whose cuts are given. */
  static final List<Option> READING =
      Stream.concat(Stream.of(DEVICE, MEMORY, TEMP), TEXT_OPTIONS.values().stream()).toList();

  static final List<Option> ALL =
      Stream.of(ROLES, BINNING, List.of(THREADS), READING).flatMap(List::stream).toList();

  private final Arguments arguments;
  private final GHist.Builder settings;
  private final List<String> alsoIgnored = new ArrayList<>();

  /** Checks the options' values. */
  BuildOptions(Arguments arguments, ProgressLine progress) {
    this.arguments = arguments;
    settings = withCandidates(arguments).listener(progress);
  }

  /** Returns the paths of tables, of which "-" is standard input. */
  static List<Path> inputs(List<Path> given) {
    return given.stream().map(path -> path.toString().equals("-") ? STANDARD_INPUT : path).toList();
  }

  /** Refuses a bad output, and returns the settings for a command that writes there. */
  GHist.Builder settings(Path output, List<Path> inputs) {
    Outputs.check(
        output, Stream.concat(inputs.stream(), Stream.ofNullable(arguments.path(CUTS))).toList());
    return settings.temporaryFolder(temporaryFolder(arguments, output));
  }

  /** Leaves a column out of the settings, as if --ignore named it. */
  void ignore(String name) {
    settings.ignore(name);
    alsoIgnored.add(name);
  }

  /** Sets how text is read, unless the user has said so. */
  void byDefault(TextSetting setting, String value) {
    if (!arguments.has(requireNonNull(TEXT_OPTIONS.get(setting)))) {
      settings.text(setting, value);
    }
  }

  @Nullable HistogramCuts savedCuts() {
    Path cuts = arguments.path(CUTS);
    return cuts == null ? null : CutsFile.read(cuts);
  }

  int threads() {
    String text = arguments.text(THREADS);
    return text == null ? Runtime.getRuntime().availableProcessors() : Integer.parseInt(text);
  }

  @Nullable HeapWatch watchHeap() {
    String limit = arguments.text(MEMORY);
    return limit == null ? null : new HeapWatch(Sizes.parse(limit));
  }

  /** Returns the settings that opened a table, with the lists of columns as that table has them. */
  GHist forTable(GHist reader, Table table) {
    return reader.withColumns(ignored(table), Set.copyOf(names(CATEGORICAL, table)));
  }

  List<String> ignored(Table table) {
    return Stream.concat(names(IGNORE, table).stream(), alsoIgnored.stream()).toList();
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
  private List<String> names(Option option, Table table) {
    Set<String> known = table.names().collect(Collectors.toSet());
    return arguments.all(option).stream()
        .flatMap(list -> known.contains(list) ? Stream.of(list) : Stream.of(list.split(",", 0)))
        .map(name -> known.contains(name) ? name : name.strip())
        .distinct()
        .toList();
  }
}
