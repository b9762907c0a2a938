package io.ghist.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElseGet;

import io.ghist.data.Categories;
import io.ghist.data.HostColumn;
import io.ghist.support.Job;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Exports to CSV as in RFC 4180. */
final class CsvTableWriter implements IndexExport.Writer {
  private static final int BLOCK_CELLS = 1 << 16;

  private final Sink out;
  private final Job job;
  private final Queue<Lines> idle = new ConcurrentLinkedQueue<>();

  CsvTableWriter(Sink out, List<IpcWriter.Spec> columns, Job job) throws IOException {
    this.out = out;
    this.job = job;
    out.write(CsvText.header(columns.stream().map(IpcWriter.Spec::name).toList()));
  }

  @Override
  public IndexExport.Output prepare(ExportBatch batch) {
    int blockRows = Math.ceilDiv(BLOCK_CELLS, batch.features());
    Lines[] blocks = new Lines[Math.ceilDiv(batch.rows(), blockRows)];
    job.forEach(
        blocks.length,
        block -> {
          int from = block * blockRows;
          blocks[block] = requireNonNullElseGet(idle.poll(), Lines::new);
          blocks[block].set(batch, from, Math.min(blockRows, batch.rows() - from));
        });
    return () -> {
      for (Lines block : blocks) {
        out.write(MemorySegment.ofArray(block.bytes).asSlice(0, block.size));
        idle.add(block);
      }
    };
  }

  @Override
  public void finish() {}

  private static final class Lines {
    /** Enough for a bin and a comma, or for the end of a line. */
    private static final int CELL_BYTES = 11;

    /** The cells that become rows at a time. */
    private static final int TILE_CELLS = 1 << 13;

    private static final VarHandle INTS =
        MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    /** By bin plus one: its digits and a comma, for the bins that take at most four bytes so. */
    private static final int[] SHORT_CELLS = shortCells();

    private byte[] bytes = new byte[0];
    private int size;

    void set(ExportBatch batch, int first, int rows) {
      int features = batch.features();
      int tileRows = Math.min(rows, Math.max(16, TILE_CELLS / features));
      int[] tile = new int[tileRows * features];
      size = 0;
      reserve(rows * features * Integer.BYTES);
      for (int from = first; from < first + rows; from += tileRows) {
        int count = Math.min(tileRows, first + rows - from);
        for (int feature = 0; feature < features; feature++) {
          batch.readBins(feature, from, count, tile, feature, features);
        }
        for (int i = 0; i < count; i++) {
          int start = size;
          addBins(tile, i * features, features);
          endRow(batch, from + i, start);
        }
      }
    }

    private void addBins(int[] bins, int from, int count) {
      reserve(count * CELL_BYTES);
      byte[] text = bytes;
      int at = size;
      for (int i = from; i < from + count; i++) {
        int place = bins[i] + 1;
        if (place >= 0 && place < SHORT_CELLS.length) {
          int cell = SHORT_CELLS[place];
          INTS.set(text, at, cell);
          at += Integer.BYTES - (Integer.numberOfLeadingZeros(cell) >> 3);
        } else {
          at = putCell(bins[i], text, at);
        }
      }
      size = at;
    }

    private void endRow(ExportBatch batch, int row, int start) {
      for (HostColumn column : batch.carried()) {
        String text = column.getText(row);
        if (text != null) {
          add(column.meaning() instanceof Categories ? CsvText.field(text) : text);
        }
        bytes[size++] = ',';
      }
      // Readers skip an empty line, which would drop the row.
      if (--size == start) {
        add("\"\"");
      }
      bytes[size++] = '\r';
      bytes[size++] = '\n';
    }

    /** Writes a number's digits and a comma, and returns where they end. */
    private static int putCell(int number, byte[] text, int at) {
      int digits = 1;
      for (int rest = number; rest >= 10; rest /= 10) {
        digits++;
      }
      for (int i = digits - 1, rest = number; i >= 0; i--, rest /= 10) {
        text[at + i] = (byte) ('0' + rest % 10);
      }
      text[at + digits] = ',';
      return at + digits + 1;
    }

    private static int[] shortCells() {
      int[] cells = new int[1 + 1000];
      cells[0] = ',';
      for (int bin = 0; bin + 1 < cells.length; bin++) {
        byte[] text = new byte[Integer.BYTES];
        var _ = putCell(bin, text, 0);
        cells[bin + 1] = (int) INTS.get(text, 0);
      }
      return cells;
    }

    private void add(String text) {
      byte[] encoded = text.getBytes(UTF_8);
      reserve(encoded.length);
      System.arraycopy(encoded, 0, bytes, size, encoded.length);
      size += encoded.length;
    }

    private void reserve(int count) {
      if (bytes.length - size < count + CELL_BYTES) {
        bytes =
            Arrays.copyOf(
                bytes, Math.max(bytes.length + bytes.length / 2, size + count + CELL_BYTES));
      }
    }
  }
}
