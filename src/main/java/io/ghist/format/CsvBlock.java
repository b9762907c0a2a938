package io.ghist.format;

import java.nio.file.Path;

/** Split rows that know their place in their file and in the table. */
record CsvBlock(CsvRows rows, int width, Path file, long firstLine, ColumnPages.Slot slot) {
  Cell cell(int row, int column) {
    String text = Tokens.shorten(rows.text(row * width + column));
    return new Cell(file, firstLine + rows.lineOf(row), slot.firstRow() + row, text);
  }
}
