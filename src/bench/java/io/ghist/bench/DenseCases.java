package io.ghist.bench;

import static io.ghist.bench.CaseTimer.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.ghist.Device;
import io.ghist.GHist;
import io.ghist.bench.CaseTimer.Yardstick;
import io.ghist.data.Column;
import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.Table;
import io.ghist.format.ArrowVectors;
import io.ghist.format.OpenTable;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HistogramCuts;
import io.ghist.index.ValueBinner;
import io.ghist.testing.ArrowData;
import io.ghist.testing.Reference;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryEncoder;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;

/** The cases of {@link InterfaceBenchmark} on one table of normal float32 values. */
final class DenseCases implements AutoCloseable {
  /** The rows of a small batch. */
  static final int FEW_ROWS = 100;

  private static final int BATCH_ROWS = 1 << 16;
  private static final int CATEGORIES = 200;

  /** The columns that are checked against the reference, which takes long to sort one. */
  private static final int CHECKED_COLUMNS = 2;

  private final GHist ghist = GHist.builder().device(Device.CPU).build();
  private final BufferAllocator allocator = new RootAllocator();
  private final CaseTimer timer;
  private final int rows;
  private final float[][] columns;
  private final Table table;
  private final VectorSchemaRoot batch;
  private final Yardstick bare;
  private final GHistIndexMatrix expected;

  DenseCases(String name, int rows, int width, CaseTimer timer) throws Exception {
    this.timer = timer;
    this.rows = rows;
    columns = new float[width][rows];
    IntStream.range(0, width).parallel().forEach(at -> generate(columns[at], at));
    table = table(width, at -> Column.of(Integer.toString(at), columns[at]));
    batch = ArrowData.batch(table, allocator);
    timer.begin(name);
    bare = timer.standard("batch", "index", () -> ghist.index(batch), index -> check(index, table));
    expected = ghist.index(batch);
  }

  void waysIn() throws Exception {
    files("", BATCH_ROWS);
    files("-100", FEW_ROWS);
    timer.time("floats", bare, () -> ghist.index(table), this::checkSame);
    arrays("doubles", (name, values) -> Column.of(name, doubles(values)));
    arrays("longs", (name, values) -> Column.of(name, whole(values).asLongStream().toArray()));
    arrays("ints", (name, values) -> Column.of(name, whole(values).toArray()));
    arrays("shorts", (name, values) -> narrow(name, ColumnType.INT16, values));
    arrays("bytes", (name, values) -> narrow(name, ColumnType.INT8, values));
    if (timer.wants("float-rows")) {
      float[][] byRow = IntStream.range(0, rows).mapToObj(this::row).toArray(float[][]::new);
      timer.time("float-rows", bare, () -> ghist.index(byRow), this::checkSame);
    }
    if (timer.wants("double-rows")) {
      double[][] byRow = doubleRows(rows);
      timer.time("double-rows", bare.times(2), () -> ghist.index(byRow), this::checkSame);
    }
    GHist labelled = GHist.builder().device(Device.CPU).label("0").build();
    timer.time(
        "label",
        bare,
        () -> labelled.index(batch),
        index -> require(index.label().orElseThrow().getDouble(1) == columns[0][1], "label"));
    if (timer.wants("strings") || timer.wants("dictionaries") || timer.wants("java-strings")) {
      texts();
    }
  }

  void apply() throws Exception {
    if (Stream.of("apply", "apply-100", "apply-1", "apply-doubles", "binner")
        .noneMatch(timer::wants)) {
      return;
    }
    HistogramCuts cuts = expected.cuts();
    Yardstick perRow =
        timer
            .standard("apply", "apply", () -> ghist.index(batch, cuts), this::checkSame)
            .times(1.0 / rows);
    for (int count : new int[] {FEW_ROWS, 1}) {
      try (VectorSchemaRoot few = batch.slice(0, count)) {
        timer.time(
            "apply-" + count, perRow.times(count), () -> ghist.index(few, cuts), this::checkSame);
      }
    }
    double[][] few = doubleRows(FEW_ROWS);
    timer.time(
        "apply-doubles", perRow.times(FEW_ROWS), () -> ghist.index(few, cuts), this::checkSame);
    ValueBinner binner = new ValueBinner(cuts);
    // So many rows that a branch predictor cannot learn them.
    double[][] many = doubleRows(Math.min(rows, 100_000 / columns.length));
    timer.timeEach(
        "binner",
        many.length,
        perRow,
        () -> Stream.of(many).map(binner::bins).toList(),
        bins -> require(Arrays.equals(bins.getLast(), expected.row(many.length - 1)), "row"));
  }

  void waysOut() throws Exception {
    OutCases out = new OutCases(expected, "", timer);
    out.readers();
    out.storage();
    out.exports();
    for (int bits : new int[] {16, 32}) {
      if (OutCases.wantsReaders("-" + bits, timer)) {
        try (GHistIndexMatrix wider =
            GHist.builder().bits(bits).build().index(batch, expected.cuts())) {
          new OutCases(wider, "-" + bits, timer).readers();
        }
      }
    }
  }

  void storage() throws Exception {
    new OutCases(expected, "", timer).storage();
  }

  @Override
  public void close() {
    expected.close();
    batch.close();
    allocator.close();
  }

  private void files(String suffix, int batchRows) throws Exception {
    if (Stream.of("path", "reader", "arrow-alone").noneMatch(name -> timer.wants(name + suffix))) {
      return;
    }
    Path file = timer.file("input.arrow");
    ArrowData.write(table(columns.length, at -> inBatches(at, batchRows)), file);
    timer.time("path" + suffix, bare, () -> ghist.index(file), this::checkSame);
    timer.time(
        "reader" + suffix,
        bare,
        () -> {
          try (ArrowReader reader = ArrowData.reader(file, allocator)) {
            return ghist.index(reader);
          }
        },
        this::checkSame);
    // The part of the case before that goes to Arrow's library.
    timer.time(
        "arrow-alone" + suffix, bare, () -> skim(file), count -> require(count == rows, "rows"));
    Files.delete(file);
  }

  private long skim(Path file) throws IOException {
    try (ArrowReader reader = ArrowData.reader(file, allocator)) {
      long count = 0;
      while (reader.loadNextBatch()) {
        count += reader.getVectorSchemaRoot().getRowCount();
      }
      return count;
    }
  }

  private Column inBatches(int at, int batchRows) {
    MemorySegment values = MemorySegment.ofArray(columns[at]);
    List<HostColumn.Chunk> chunks = new ArrayList<>();
    for (long row = 0; row < rows; row += batchRows) {
      chunks.add(
          new HostColumn.Chunk(
              Math.min(batchRows, rows - row), values.asSlice(row * Float.BYTES), null));
    }
    return new HostColumn(Integer.toString(at), ColumnType.FLOAT32, chunks);
  }

  private void arrays(String name, BiFunction<String, float[], Column> convert) throws Exception {
    if (timer.wants(name)) {
      Table input = table(columns.length, at -> convert.apply(Integer.toString(at), columns[at]));
      double size = input.columns().getFirst().type().bytes();
      timer.time(
          name,
          bare.times(size / Float.BYTES),
          () -> ghist.index(input),
          index -> check(index, input));
    }
  }

  /**
   * Times a quarter of the columns as texts of eight bytes, which with its offset each takes 12.
   */
  private void texts() throws Exception {
    String[] words = new String[CATEGORIES];
    Arrays.setAll(words, "text %03d"::formatted);
    String[][] texts = new String[columns.length / 4][];
    Arrays.setAll(
        texts,
        at ->
            whole(columns[at])
                .mapToObj(n -> words[Math.floorMod(n, CATEGORIES)])
                .toArray(String[]::new));
    CaseTimer.Action<GHistIndexMatrix> check =
        index -> {
          List<String> found = index.cuts().feature(0).categories();
          require(
              Arrays.equals(
                  texts[0], Arrays.stream(index.column(0)).mapToObj(found::get).toArray()),
              "categories");
        };
    Yardstick ofCodes = bare.times((double) texts.length / columns.length);
    timer.time(
        "java-strings",
        ofCodes.times(3),
        () -> ghist.index(table(texts.length, at -> Column.of(Integer.toString(at), texts[at]))),
        check);
    try (VectorSchemaRoot strings =
            vectors(texts.length, at -> vector(Integer.toString(at), texts[at]));
        VarCharVector values = vector("", words)) {
      timer.time("strings", ofCodes.times(3), () -> ghist.index(strings), check);
      Dictionary dictionary = new Dictionary(values, new DictionaryEncoding(0, false, null));
      try (VectorSchemaRoot coded =
          vectors(
              texts.length,
              at -> (FieldVector) DictionaryEncoder.encode(strings.getVector(at), dictionary))) {
        timer.time(
            "dictionaries",
            ofCodes,
            () -> {
              try (OpenTable open =
                  ArrowVectors.open(coded, new MapDictionaryProvider(dictionary))) {
                return ghist.index(open.table());
              }
            },
            check);
      }
    }
  }

  private VarCharVector vector(String name, String[] texts) {
    VarCharVector vector = new VarCharVector(name, allocator);
    vector.allocateNew(8L * texts.length, texts.length);
    for (int row = 0; row < texts.length; row++) {
      vector.set(row, texts[row].getBytes(UTF_8));
    }
    vector.setValueCount(texts.length);
    return vector;
  }

  private float[] row(int row) {
    float[] values = new float[columns.length];
    for (int at = 0; at < values.length; at++) {
      values[at] = columns[at][row];
    }
    return values;
  }

  private double[][] doubleRows(int count) {
    return IntStream.range(0, count).mapToObj(row -> doubles(row(row))).toArray(double[][]::new);
  }

  /** Checks that an index has the bins of the batch's first rows. */
  private void checkSame(GHistIndexMatrix index) {
    MemorySegment bins = index.chunks().getFirst().bins();
    require(
        bins.byteSize() == index.rows() * columns.length
            && bins.mismatch(expected.chunks().getFirst().bins().asSlice(0, bins.byteSize())) < 0,
        "bins");
  }

  private static void check(GHistIndexMatrix index, Table input) {
    Table some = Table.of(input.columns().subList(0, CHECKED_COLUMNS));
    Reference.check(index, some, null, Double.NaN, GHist.DEFAULT_MAX_BINS);
  }

  private static void generate(float[] column, int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    for (int row = 0; row < column.length; row++) {
      column[row] = (float) random.nextGaussian();
    }
  }

  private static Table table(int width, IntFunction<Column> column) {
    return Table.of(IntStream.range(0, width).parallel().mapToObj(column).toList());
  }

  private static VectorSchemaRoot vectors(int width, IntFunction<FieldVector> vector) {
    return new VectorSchemaRoot(IntStream.range(0, width).parallel().mapToObj(vector).toList());
  }

  private static double[] doubles(float[] values) {
    double[] wide = new double[values.length];
    Arrays.setAll(wide, i -> values[i]);
    return wide;
  }

  private static IntStream whole(float[] values) {
    return IntStream.range(0, values.length).map(i -> (int) (values[i] * 1e6));
  }

  /** Returns the low bytes of {@link #whole}, in an array of that width. */
  private static Column narrow(String name, ColumnType type, float[] values) {
    int[] ints = whole(values).toArray();
    short[] shorts = new short[ints.length];
    byte[] bytes = new byte[ints.length];
    for (int i = 0; i < ints.length; i++) {
      shorts[i] = (short) ints[i];
      bytes[i] = (byte) ints[i];
    }
    return type == ColumnType.INT16 ? Column.of(name, shorts) : Column.of(name, bytes);
  }
}
