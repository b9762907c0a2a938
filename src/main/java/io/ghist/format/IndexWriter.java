package io.ghist.format;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.util.Objects.requireNonNull;

import io.ghist.data.Categories;
import io.ghist.data.HostColumn;
import io.ghist.index.BinnedIndex;
import io.ghist.index.Carried;
import io.ghist.index.Chunks;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.Layout;
import io.ghist.support.Internal;
import io.ghist.support.Sizes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Writes an index file from pieces of its rows, in order. The batches of the file depend on the
 * index alone, however the rows are cut into pieces.
 */
@Internal
public final class IndexWriter {
  private static final int CARRIED_ROWS = 1 << 16;

  private final Sink out;
  private final BinnedIndex.Contents contents;
  private final IpcWriter arrow;
  private final long batchRows;
  private final boolean sparse;

  /** A sparse batch starts with its size, so its pieces wait until the last one has come. */
  private final List<GHistIndexMatrix.Chunk> waiting = new ArrayList<>();

  /** The columns that have a null in the batch that is being written. */
  private final Set<Carried> withNulls = EnumSet.noneOf(Carried.class);

  private long row;

  private IndexWriter(BinnedIndex.Contents contents, Sink out) throws IOException {
    this.out = out;
    this.contents = contents;
    batchRows = contents.chunkRows();
    sparse = contents.storage().layout() == Layout.SPARSE;
    List<IpcWriter.Spec> specs = new ArrayList<>();
    int listSize = sparse ? IpcWriter.Spec.VARIABLE : contents.features();
    specs.add(
        new IpcWriter.Spec("bins", IpcTypes.integer(contents.storage().bits(), false), listSize));
    List<Map.Entry<String, String>> metadata = new ArrayList<>();
    metadata.add(Map.entry("ghist.version", Integer.toString(Seal.VERSION)));
    metadata.add(Map.entry("ghist.features", IndexJson.featureLists(contents)));
    for (Map.Entry<Carried, HostColumn> each : contents.carried().entrySet()) {
      specs.add(new IpcWriter.Spec(each.getKey().toString(), each.getValue().type(), 0));
      if (each.getValue().meaning() instanceof Categories categories) {
        metadata.add(
            Map.entry("ghist." + each.getKey() + ".texts", IndexJson.textList(categories.texts())));
      }
    }
    arrow = new IpcWriter(out, specs, metadata);
  }

  /** Gives all rows to a taker. A sparse piece must stay valid until its chunk is complete. */
  public interface Rows {
    void forEach(Consumer<GHistIndexMatrix.Chunk> taker);
  }

  /**
   * Saves an index. If that fails, or {@code rows} throws, a file already at the path stays whole.
   */
  public static void write(BinnedIndex.Contents contents, Rows rows, Path path) {
    AtomicFile.write(path, channel -> write(contents, rows, channel));
  }

  static void write(BinnedIndex.Contents contents, Rows rows, WritableByteChannel channel)
      throws IOException {
    IndexWriter writer = new IndexWriter(contents, new Sink(channel));
    try {
      rows.forEach(
          piece -> {
            try {
              writer.add(piece);
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          });
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
    writer.finish();
  }

  private void add(GHistIndexMatrix.Chunk piece) throws IOException {
    for (long from = 0, count; from < piece.rows(); from += count, row += count) {
      long first = row - row % batchRows;
      long rows = Math.min(batchRows, contents.rows() - first);
      count = Math.min(piece.rows() - from, first + rows - row);
      GHistIndexMatrix.Chunk part = Chunks.slice(piece, from, count, contents, Arena.ofAuto());
      if (sparse) {
        waiting.add(part);
      } else {
        if (row == first) {
          begin(first, rows, rows * contents.features());
        }
        out.write(part.bins());
      }
      if (row + count == first + rows) {
        if (sparse) {
          writeWaiting(first, rows);
        }
        arrow.endBuffer();
        for (Map.Entry<Carried, HostColumn> each : contents.carried().entrySet()) {
          write(each.getValue(), withNulls.contains(each.getKey()), first, rows);
        }
      }
    }
  }

  private void writeWaiting(long first, long rows) throws IOException {
    long[] pointers = new long[(int) rows + 1];
    long entries = 0;
    int done = 0;
    for (GHistIndexMatrix.Chunk part : waiting) {
      MemorySegment starts = requireNonNull(part.rowPointers());
      int count = (int) part.rows();
      MemorySegment.copy(starts, JAVA_LONG_UNALIGNED, Long.BYTES, pointers, done + 1, count);
      for (int at = 1; entries > 0 && at <= count; at++) {
        pointers[done + at] += entries;
      }
      done += count;
      entries = pointers[done];
    }
    begin(first, rows, entries);
    out.write(MemorySegment.ofArray(pointers));
    arrow.endBuffer();
    for (GHistIndexMatrix.Chunk part : waiting) {
      out.write(part.bins());
    }
    waiting.clear();
  }

  private void begin(long first, long rows, long cells) throws IOException {
    List<IpcWriter.Node> nodes = new ArrayList<>();
    List<Long> sizes = new ArrayList<>();
    nodes.add(new IpcWriter.Node(rows, 0));
    nodes.add(new IpcWriter.Node(cells, 0));
    sizes.addAll(sparse ? List.of(0L, (rows + 1) * Long.BYTES) : List.of(0L));
    sizes.addAll(List.of(0L, cells * contents.storage().binBytes()));
    withNulls.clear();
    for (Map.Entry<Carried, HostColumn> each : contents.carried().entrySet()) {
      HostColumn column = each.getValue();
      long nulls = countNulls(column, first, rows);
      if (nulls > 0) {
        withNulls.add(each.getKey());
      }
      nodes.add(new IpcWriter.Node(rows, nulls));
      sizes.add(nulls == 0 ? 0 : Math.ceilDiv(rows, Long.SIZE) * Long.BYTES);
      sizes.add(rows * column.type().bytes());
    }
    arrow.beginBatch(rows, nodes, sizes);
  }

  /** Writes the bitmap and the values of some rows, a block at a time. */
  private void write(HostColumn column, boolean hasNulls, long first, long rows)
      throws IOException {
    int blockRows = (int) Math.min(CARRIED_ROWS, Sizes.align(rows, Long.SIZE));
    if (hasNulls) {
      long[] words = new long[blockRows / Long.SIZE];
      for (long done = 0; done < rows; done += blockRows) {
        long count = Math.min(blockRows, rows - done);
        column.copyValidity(first + done, count, words);
        out.write(
            MemorySegment.ofArray(words).asSlice(0, Math.ceilDiv(count, Long.SIZE) * Long.BYTES));
      }
      arrow.endBuffer();
    }
    for (MemorySegment values : column.values(first, rows)) {
      out.write(values);
    }
    arrow.endBuffer();
  }

  private static long countNulls(HostColumn column, long first, long rows) {
    long[] words = new long[CARRIED_ROWS / Long.SIZE];
    long nulls = 0;
    for (long done = 0; column.mayHaveNulls() && done < rows; done += CARRIED_ROWS) {
      long count = Math.min(CARRIED_ROWS, rows - done);
      column.copyValidity(first + done, count, words);
      for (int word = 0; word < Math.ceilDiv(count, Long.SIZE); word++) {
        nulls += Long.bitCount(~words[word]);
      }
    }
    return nulls;
  }

  private void finish() throws IOException {
    if (row != contents.rows()) {
      throw new IllegalStateException(row + " rows came of " + contents.rows());
    }
    byte[] footer = arrow.finish();
    long summaryAt = out.position();
    IndexSummary.write(contents, out);
    Seal.write(out, summaryAt, footer);
    out.flush();
  }
}
