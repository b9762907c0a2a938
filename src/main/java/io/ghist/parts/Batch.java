package io.ghist.parts;

import static java.util.Objects.requireNonNull;

import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.SparseMatrix;
import io.ghist.data.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Consecutive blocks, at least one, as the table that a back end takes. */
public record Batch(Heading heading, List<Block> blocks) {
  /** What messages call the table. */
  public static final String SOURCE = "the dataset";

  /** Returns whether any vector is sparse. */
  public boolean isSparse() {
    return blocks.stream().anyMatch(block -> block.vectors().isSparse());
  }

  /** Returns the size of the vectors, or 0 if there are none. */
  public int width() {
    return blocks.getFirst().vectors().width();
  }

  /**
   * Returns the rows as a table, in which element i of the vectors is the feature "i".
   *
   * @param sparse whether the vectors become a sparse matrix, as they must if any is sparse
   * @param dictionaries the numberings to use, by field. Any other text field gets its own.
   */
  public Table table(boolean sparse, Map<Integer, Dictionary> dictionaries) {
    List<HostColumn> columns = new ArrayList<>();
    for (int field = 0; field < heading.fields().size(); field++) {
      columns.add(column(field, dictionaries));
    }
    if (sparse) {
      SparseMatrix matrix = matrix();
      Table.Sparse features =
          new Table.Sparse(requireNonNull(heading.vector()), matrix.rows(), () -> matrix);
      return new Table(SOURCE, columns, List.of(), List.of(features), Table.Marks.NONE);
    }
    for (int element = 0; element < width(); element++) {
      columns.add(element(element));
    }
    return new Table(SOURCE, columns, List.of());
  }

  HostColumn column(int field, Map<Integer, Dictionary> dictionaries) {
    Heading.Field own = heading.fields().get(field);
    if (own.text()) {
      Dictionary given = dictionaries.get(field);
      return (given != null ? given : dictionary(field)).column(own.name(), field, blocks);
    }
    List<HostColumn.Chunk> chunks = blocks.stream().map(block -> block.chunk(field)).toList();
    return new HostColumn(own.name(), own.type(), chunks).meaning(own.unit());
  }

  private Dictionary dictionary(int field) {
    return new Dictionary(
        blocks.stream()
            .flatMap(block -> block.texts().get(field).stream())
            .collect(Collectors.toSet()));
  }

  private HostColumn element(int element) {
    return new HostColumn(
        Integer.toString(element),
        ColumnType.FLOAT64,
        blocks.stream().map(block -> block.vectors().chunk(element)).toList());
  }

  private SparseMatrix matrix() {
    int entries = blocks.stream().mapToInt(block -> block.vectors().values().length).sum();
    long[] pointers = new long[blocks.stream().mapToInt(Block::rows).sum() + 1];
    int[] indices = new int[entries];
    double[] values = new double[entries];
    int row = 0;
    for (Block block : blocks) {
      block.vectors().copyTo(row, pointers, indices, values);
      row += block.rows();
    }
    return SparseMatrix.csr(width(), pointers, indices, values);
  }
}
