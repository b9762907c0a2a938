package io.ghist.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ghist.data.Categories;
import io.ghist.data.HostColumn;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.support.Job;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** Exports to CSV as in RFC 4180. */
final class CsvTableWriter implements IndexExport.Writer {
  private static final int BLOCK_CELLS = 1 << 16;

  private final Sink out;
  private final Job job;

  CsvTableWriter(Sink out, List<IpcWriter.Spec> columns, Job job) throws IOException {
    this.out = out;
    this.job = job;
    out.write(CsvText.header(columns.stream().map(IpcWriter.Spec::name).toList()));
  }

  @Override
  public void write(ExportBatch batch) throws IOException {
    int blockRows = Math.ceilDiv(BLOCK_CELLS, batch.features());
    byte[][] blocks = new byte[Math.ceilDiv(batch.rows(), blockRows)][];
    job.forEach(
        blocks.length,
        block -> {
          Lines lines = new Lines();
          int end = Math.min(batch.rows(), (block + 1) * blockRows);
          for (int row = block * blockRows; row < end; row++) {
            lines.addRow(batch, row);
          }
          blocks[block] = Arrays.copyOf(lines.bytes, lines.size);
        });
    for (byte[] block : blocks) {
      out.write(block);
    }
  }

  @Override
  public void finish() {}

  private static final class Lines {
    /** Enough for a bin and a comma, or for the end of a line. */
    private static final int CELL_BYTES = 11;

    private byte[] bytes = new byte[4 * BLOCK_CELLS];
    private int size;

    void addRow(ExportBatch batch, int row) {
      int start = size;
      reserve(batch.features() * CELL_BYTES);
      for (int feature = 0; feature < batch.features(); feature++) {
        int bin = batch.bin(row, feature);
        if (bin != GHistIndexMatrix.MISSING) {
          addDigits(bin);
        }
        bytes[size++] = ',';
      }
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

    private void addDigits(int number) {
      int digits = 1;
      for (int rest = number; rest >= 10; rest /= 10) {
        digits++;
      }
      for (int i = digits - 1, rest = number; i >= 0; i--, rest /= 10) {
        bytes[size + i] = (byte) ('0' + rest % 10);
      }
      size += digits;
    }

    private void add(String text) {
      byte[] encoded = text.getBytes(UTF_8);
      reserve(encoded.length);
      System.arraycopy(encoded, 0, bytes, size, encoded.length);
      size += encoded.length;
    }

    private void reserve(int count) {
      if (bytes.length - size < count + CELL_BYTES) {
        bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, size + count + CELL_BYTES));
      }
    }
  }
}
