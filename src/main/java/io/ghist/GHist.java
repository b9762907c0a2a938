package io.ghist;

import io.ghist.data.Absent;
import io.ghist.data.MissingValue;
import io.ghist.data.SparseMatrix;
import io.ghist.data.Table;
import io.ghist.format.ArrowVectors;
import io.ghist.format.IndexFile;
import io.ghist.format.OpenTable;
import io.ghist.format.Outputs;
import io.ghist.format.TableFiles;
import io.ghist.format.TextSetting;
import io.ghist.index.Carried;
import io.ghist.index.DeviceIndex;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HistogramCuts;
import io.ghist.index.IndexInfo;
import io.ghist.index.Layout;
import io.ghist.support.Internal;
import io.ghist.support.Job;
import io.ghist.support.Memory;
import io.ghist.support.ProgressListener;
import io.ghist.support.Sizes;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/**
 * Builds histogram indexes. An instance is immutable, reusable and thread-safe.
 *
 * {@snippet :
 * GHist ghist = GHist.builder().maxBins(255).label("y").build();
 * try (GHistIndexMatrix train = ghist.index(Path.of("train.arrow"));
 *     GHistIndexMatrix test = ghist.index(testBatch, train.cuts())) {
 *   int bin = train.bin(row, feature);
 * }
 * }
 *
 * <p>Every input becomes a {@link Table}. A back end counts its keys until the cut rule knows
 * enough, and then bins it. Bad input throws {@link io.ghist.support.GHistException}, and an
 * interrupt ends a build with {@link java.util.concurrent.CancellationException}. The result holds
 * nothing of its input, which may be freed at once.
 *
 * <p>The methods that take cuts apply them by column name. They use no other columns but the label,
 * the weight and the group, and those only if they are there.
 */
public final class GHist {
  /**
   * The most bins per feature unless the builder says otherwise. It leaves a byte one code free.
   */
  public static final int DEFAULT_MAX_BINS = 255;

  private final Options options;

  private GHist(Options options) {
    this.options = options;
  }

  /** Returns a builder with the default settings. */
  public static Builder builder() {
    return new Builder();
  }

  /** Finds the cuts of a table and bins it. */
  public GHistIndexMatrix index(Table table) {
    return Pipeline.run(table, options, null, Pipeline::index);
  }

  /** Bins a table with cuts that were found before. */
  public GHistIndexMatrix index(Table table, HistogramCuts cuts) {
    return Pipeline.run(table, options, Objects.requireNonNull(cuts), Pipeline::index);
  }

  /** Finds the cuts of a table, and bins nothing. */
  public HistogramCuts cuts(Table table) {
    return Pipeline.run(table, options, null, Pipeline::cuts);
  }

  /** As {@link #index(Table)}, leaving the bins on the OpenCL device. {@code AUTO} means a GPU. */
  public DeviceIndex indexOnDevice(Table table) {
    return Pipeline.run(table, onDevice(), null, Pipeline::indexOnDevice);
  }

  /** As {@link #index(Table, HistogramCuts)}, leaving the bins on the OpenCL device. */
  public DeviceIndex indexOnDevice(Table table, HistogramCuts cuts) {
    return Pipeline.run(table, onDevice(), Objects.requireNonNull(cuts), Pipeline::indexOnDevice);
  }

  /**
   * Saves the index of a table, with the bytes that {@link IndexFile#write} gives. A large index of
   * dense input is written as it is binned, and is never in memory whole. If this fails, a file
   * already at the path stays whole.
   */
  public IndexInfo save(Table table, Path index) {
    return Pipeline.run(table, options, null, pipeline -> pipeline.save(index));
  }

  /** As {@link #save(Table, Path)}, with cuts that were found before. */
  public IndexInfo save(Table table, HistogramCuts cuts, Path index) {
    return Pipeline.run(
        table, options, Objects.requireNonNull(cuts), pipeline -> pipeline.save(index));
  }

  /** Saves the index of a file, which it refuses to replace. */
  public IndexInfo save(Path file, Path index) {
    Outputs.check(index, List.of(file));
    return with(open(List.of(file)), table -> save(table, index));
  }

  /** As {@link #save(Path, Path)}, with cuts that were found before. */
  public IndexInfo save(Path file, HistogramCuts cuts, Path index) {
    Outputs.check(index, List.of(file));
    return with(open(List.of(file), cuts), table -> save(table, cuts, index));
  }

  /** Indexes a file in any format of {@link TableFiles}. */
  public GHistIndexMatrix index(Path file) {
    return with(open(List.of(file)), this::index);
  }

  /** Bins a file with cuts that were found before. */
  public GHistIndexMatrix index(Path file, HistogramCuts cuts) {
    return with(open(List.of(file), cuts), table -> index(table, cuts));
  }

  /** Finds the cuts of a file. */
  public HistogramCuts cuts(Path file) {
    return with(open(List.of(file)), this::cuts);
  }

  /** Indexes one batch, without copying it. */
  public GHistIndexMatrix index(VectorSchemaRoot batch) {
    return with(ArrowVectors.open(batch, options.forReading(null)), this::index);
  }

  /** Bins one batch with cuts that were found before. */
  public GHistIndexMatrix index(VectorSchemaRoot batch, HistogramCuts cuts) {
    return with(ArrowVectors.open(batch, options.forReading(cuts)), table -> index(table, cuts));
  }

  /** Finds the cuts of one batch. */
  public HistogramCuts cuts(VectorSchemaRoot batch) {
    return with(ArrowVectors.open(batch, options.forReading(null)), this::cuts);
  }

  /** Indexes the remaining batches of a reader, which stays open. */
  public GHistIndexMatrix index(ArrowReader reader) {
    return with(ArrowVectors.drain(reader, options.forReading(null)), this::index);
  }

  /** Bins the remaining batches of a reader with cuts that were found before. */
  public GHistIndexMatrix index(ArrowReader reader, HistogramCuts cuts) {
    return with(ArrowVectors.drain(reader, options.forReading(cuts)), table -> index(table, cuts));
  }

  /** Finds the cuts of the remaining batches of a reader. */
  public HistogramCuts cuts(ArrowReader reader) {
    return with(ArrowVectors.drain(reader, options.forReading(null)), this::cuts);
  }

  /** Indexes CSR or COO arrays. {@link Table#of(SparseMatrix, Column...)} adds a label to them. */
  public GHistIndexMatrix index(SparseMatrix matrix) {
    return index(Table.of(matrix));
  }

  /** Bins CSR or COO arrays with cuts that were found before. */
  public GHistIndexMatrix index(SparseMatrix matrix, HistogramCuts cuts) {
    return index(Table.of(matrix), cuts);
  }

  /** Finds the cuts of CSR or COO arrays. */
  public HistogramCuts cuts(SparseMatrix matrix) {
    return cuts(Table.of(matrix));
  }

  /** Indexes one array per row, with features named "0", "1" and so on. */
  public GHistIndexMatrix index(float[][] rows) {
    return index(Table.copyOfRows(rows));
  }

  /** Bins one array per row with cuts that were found before. */
  public GHistIndexMatrix index(float[][] rows, HistogramCuts cuts) {
    return index(Table.copyOfRows(rows), cuts);
  }

  /** Indexes one array per row, with features named "0", "1" and so on. */
  public GHistIndexMatrix index(double[][] rows) {
    return index(Table.copyOfRows(rows));
  }

  /** Bins one array per row with cuts that were found before. */
  public GHistIndexMatrix index(double[][] rows, HistogramCuts cuts) {
    return index(Table.copyOfRows(rows), cuts);
  }

  /** Finds the cuts of one array per row. */
  public HistogramCuts cuts(float[][] rows) {
    return cuts(Table.copyOfRows(rows));
  }

  /** Finds the cuts of one array per row. */
  public HistogramCuts cuts(double[][] rows) {
    return cuts(Table.copyOfRows(rows));
  }

  /**
   * Returns these settings with other columns to ignore and to take as categories, under the same
   * limit on memory.
   */
  @Internal
  public GHist withColumns(List<String> ignored, Set<String> categorical) {
    return new GHist(options.withColumns(ignored, categorical));
  }

  /** Opens files of one format as one table, read as these settings call for. */
  public OpenTable open(List<Path> files) {
    return TableFiles.open(files, options.forReading(null));
  }

  /** As {@link #open(List)}, for a table that these cuts will be applied to. */
  public OpenTable open(List<Path> files, HistogramCuts cuts) {
    return TableFiles.open(files, options.forReading(cuts));
  }

  private Options onDevice() {
    return options.on(options.device().openClOnly());
  }

  Options options() {
    return options;
  }

  private static <T> T with(OpenTable input, Function<Table, T> work) {
    try (input) {
      return work.apply(input.table());
    }
  }

  /** Collects settings. A value out of range throws {@link IllegalArgumentException} at once. */
  public static final class Builder {

    private int maxBins = DEFAULT_MAX_BINS;
    private final Map<Carried, String> carried = new EnumMap<>(Carried.class);
    private final Set<String> ignored = new LinkedHashSet<>();
    private final Set<String> categorical = new HashSet<>();
    private final Map<String, String> textSettings = new HashMap<>();
    private @Nullable String missing;
    private @Nullable Absent absent;
    private @Nullable Layout layout;
    private int bits;
    private Device device = Device.AUTO;
    private int threads = Runtime.getRuntime().availableProcessors();
    private @Nullable Long memory;
    private @Nullable Path temporaryFolder;
    private ProgressListener listener = (_, _) -> {};

    private Builder() {}

    /** Sets the most bins per feature, from 2 to 2^24. */
    public Builder maxBins(int maxBins) {
      if (maxBins < 2 || maxBins > HistogramCuts.MAX_BINS) {
        throw new IllegalArgumentException(
            "the most bins must be from 2 to " + HistogramCuts.MAX_BINS + ", not " + maxBins);
      }
      this.maxBins = maxBins;
      return this;
    }

    /** Names the column that the index carries as its label. It is no feature. */
    public Builder label(String column) {
      carried.put(Carried.LABEL, Objects.requireNonNull(column));
      return this;
    }

    /** Names the column of row weights, which move the cuts and which the index carries. */
    public Builder weight(String column) {
      carried.put(Carried.WEIGHT, Objects.requireNonNull(column));
      return this;
    }

    /** Names the column of query groups, for ranking, which the index carries. */
    public Builder group(String column) {
      carried.put(Carried.GROUP, Objects.requireNonNull(column));
      return this;
    }

    /** Adds columns to leave out. They may be of any type. */
    public Builder ignore(String... columns) {
      ignored.addAll(List.of(columns));
      return this;
    }

    /** Names one value that is missing in every feature besides null and NaN, such as -999. */
    public Builder missing(Number value) {
      Number number = MissingValue.of(value);
      missing = number == null ? null : number.toString();
      return this;
    }

    /**
     * As {@link #missing(Number)}, for a number or for any text in a text file or a categorical
     * column.
     */
    public Builder missing(String value) {
      if (value.matches("[-+.\\d]+(,\\s*[-+.\\d]+)+")) {
        throw new IllegalArgumentException(
            "the missing value is one number with a decimal point, or one text, not '"
                + value
                + "'");
      }
      missing = value;
      return this;
    }

    /** Adds columns whose values are categories, as texts are anyway. */
    public Builder categorical(String... columns) {
      categorical.addAll(List.of(columns));
      return this;
    }

    /** Settles one thing about a CSV file that would be ambiguous without. */
    public Builder text(TextSetting setting, String value) {
      setting.check(value);
      textSettings.put(setting.optionName(), value);
      return this;
    }

    /** Sets what a cell is for which sparse input has no entry. The default is zero. */
    public Builder absent(Absent absent) {
      this.absent = Objects.requireNonNull(absent);
      return this;
    }

    /** Asks for a layout instead of whichever is smaller. */
    public Builder layout(Layout layout) {
      this.layout = Objects.requireNonNull(layout);
      return this;
    }

    /** Asks for a width of 8, 16 or 32 bits instead of the narrowest. Too narrow is an error. */
    public Builder bits(int bits) {
      if (bits != 8 && bits != 16 && bits != 32) {
        throw new IllegalArgumentException("the bits must be 8, 16 or 32, not " + bits);
      }
      this.bits = bits;
      return this;
    }

    /** Sets where builds run. The default is {@link Device#AUTO}. */
    public Builder device(Device device) {
      this.device = Objects.requireNonNull(device);
      return this;
    }

    /** Sets the most host threads, the caller's included. The default is one per core. */
    public Builder threads(int threads) {
      this.threads = Job.checkThreads(threads);
      return this;
    }

    /**
     * Limits the memory that builds take beside their input, to at least 1 MiB. What does not fit
     * goes to temporary files, and the result is the same. The builds of one {@link GHist} and
     * their open tables and indexes share the limit. The default is the memory of the machine.
     */
    public Builder memory(long bytes) {
      if (bytes < Memory.MIN_LIMIT) {
        throw new IllegalArgumentException(
            "the memory must be at least 1 MiB, not " + Sizes.bytes(bytes));
      }
      memory = bytes;
      return this;
    }

    /** Sets the folder for temporary files. The default is {@code java.io.tmpdir}. */
    public Builder temporaryFolder(Path folder) {
      temporaryFolder = Objects.requireNonNull(folder);
      return this;
    }

    /** Sets who hears of progress and warnings. */
    public Builder listener(ProgressListener listener) {
      this.listener = Objects.requireNonNull(listener);
      return this;
    }

    /** Returns a {@link GHist} with the settings so far. */
    public GHist build() {
      return new GHist(
          new Options(
              maxBins,
              new EnumMap<>(carried),
              List.copyOf(ignored),
              Set.copyOf(categorical),
              missing,
              absent,
              Map.copyOf(textSettings),
              layout,
              bits,
              device,
              threads,
              new Memory(memory, temporaryFolder),
              listener));
    }
  }
}
