package io.ghist.bench;

import io.ghist.Device;
import io.ghist.GHist;
import io.ghist.data.Categories;
import io.ghist.data.Column;
import io.ghist.data.HostColumn;
import io.ghist.data.SparseMatrix;
import io.ghist.data.Table;
import io.ghist.format.ArrowVectors;
import io.ghist.format.OpenTable;
import io.ghist.format.TableFiles;
import io.ghist.index.FeatureCuts;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.testing.Reference;
import io.ghist.testing.SparseReference;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;

/**
 * One input of the benchmark.
 *
 * @param table the data, with its weights in a last column named {@link #WEIGHT} if it has any
 * @param build the call that is timed
 * @param bytes the size of the input as that call gets it
 */
record Case(
    Table table, Function<GHist, GHistIndexMatrix> build, long bytes, int maxBins, Runnable release)
    implements AutoCloseable {
  static final String WEIGHT = "weight";

  /** Takes the name of a workload or a variation, perhaps with a divisor after '/', or a file. */
  static Case named(String input, int divisor, int maxBins) {
    String[] parts = input.split("/(?=\\d+$)", 0);
    int by = divisor * (parts.length > 1 ? Integer.parseInt(parts[1]) : 1);
    return find(Workload.values(), parts[0])
        .map(workload -> ofArrow(memory -> workload.generate(by, memory), maxBins))
        .or(() -> find(Variation.values(), parts[0]).map(each -> each.generate(by, maxBins)))
        .or(
            () ->
                find(SparseWorkload.values(), parts[0]).map(each -> of(each.generate(by), maxBins)))
        .orElseGet(() -> ofFile(Path.of(input), maxBins));
  }

  static Case ofArrow(Function<BufferAllocator, VectorSchemaRoot> generator, int maxBins) {
    BufferAllocator allocator = new RootAllocator();
    VectorSchemaRoot batch = generator.apply(allocator);
    OpenTable view = ArrowVectors.open(batch);
    long bytes =
        batch.getFieldVectors().stream()
            .mapToLong(vector -> vector.getBufferSize() - Math.ceilDiv(batch.getRowCount(), 8))
            .sum();
    return new Case(
        view.table(),
        ghist -> ghist.index(batch),
        bytes,
        maxBins,
        () -> {
          view.close();
          batch.close();
          allocator.close();
        });
  }

  static Case of(Table table, int maxBins, Runnable release) {
    long bytes =
        table.sparse().stream().mapToLong(sparse -> sparse.matrix().get().byteSize()).sum()
            + table.columns().stream().mapToLong(each -> each.rows() * each.type().bytes()).sum();
    return new Case(table, ghist -> ghist.index(table), bytes, maxBins, release);
  }

  private static Case of(SparseMatrix matrix, int maxBins) {
    return of(Table.of(matrix), maxBins, () -> {});
  }

  /** Takes the file's sparse features, or else all its columns. */
  private static Case ofFile(Path file, int maxBins) {
    OpenTable open = TableFiles.open(file);
    SparseMatrix matrix = matrix(open.table());
    return of(
        matrix != null ? Table.of(matrix) : Table.of(open.table().columns()), maxBins, open::close);
  }

  private static <T> Optional<T> find(T[] all, String name) {
    return Stream.of(all).filter(each -> each.toString().equals(name)).findAny();
  }

  /** Returns a table's sparse features, or null if it is dense. */
  static SparseMatrix matrix(Table table) {
    return table.sparse().isEmpty() ? null : table.sparse().getFirst().matrix().get();
  }

  boolean isSparse() {
    return matrix(table) != null;
  }

  GHist.Builder builder(Device device) {
    GHist.Builder builder = GHist.builder().maxBins(maxBins).device(device);
    return weights().isPresent() ? builder.weight(WEIGHT) : builder;
  }

  /** Throws unless an index has the cuts, bins and hit counts of sort-and-search. */
  void check(GHistIndexMatrix index) {
    if (isSparse()) {
      SparseReference.check(index, matrix(table), maxBins);
      return;
    }
    long[] weights =
        weights()
            .map(
                all ->
                    LongStream.range(0, all.rows()).map(row -> (long) all.getDouble(row)).toArray())
            .orElse(null);
    Map<Boolean, List<Column>> byKind =
        table.columns().stream()
            .collect(Collectors.partitioningBy(column -> column.meaning() instanceof Categories));
    Reference.check(index, Table.of(byKind.get(false)), weights, Double.NaN, maxBins);
    byKind.get(true).parallelStream().forEach(column -> checkTexts(index, (HostColumn) column));
  }

  private static void checkTexts(GHistIndexMatrix index, HostColumn column) {
    int position = index.cuts().indexOf(column.name());
    FeatureCuts feature = index.cuts().feature(position);
    Map<String, Integer> bins = new HashMap<>();
    feature.categories().forEach(text -> bins.put(text, bins.size()));
    bins.put(null, GHistIndexMatrix.MISSING);
    int[] found = index.column(position);
    for (int row = 0; row < found.length; row++) {
      if (found[row] != bins.getOrDefault(column.getText(row), feature.bins() - 1)) {
        throw new AssertionError(column.name() + ": row " + row + " is not in its text's bin");
      }
    }
  }

  private Optional<HostColumn> weights() {
    return table.columns().stream()
        .filter(column -> column.name().equals(WEIGHT))
        .map(HostColumn.class::cast)
        .findAny();
  }

  @Override
  public void close() {
    release.run();
  }
}
