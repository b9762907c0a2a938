package io.ghist.format;

import io.ghist.data.ColumnType;
import io.ghist.format.MatrixMarketHeader.Field;
import io.ghist.format.MatrixMarketHeader.Symmetry;
import java.util.concurrent.atomic.LongAdder;

/** Parses blocks of {@code row column [value]} lines, on one thread. */
final class MatrixMarketParser implements TextFile.Parser {
  /**
   * The entries of all blocks, with their mirror images.
   *
   * @param rows rows of the table, from 0
   * @param columns columns as the file writes them, from 1
   */
  record Triples(Spans rows, Spans columns, Spans values) {}

  private final MatrixMarketHeader header;
  private final long rowsBefore;
  private final SpanBuilder rows;
  private final SpanBuilder columns;
  private final SpanBuilder values;
  private final LongAdder written;

  /** Adds the number of entries in the text to {@code written}. */
  MatrixMarketParser(
      MatrixMarketHeader header,
      long rowsBefore,
      Triples triples,
      LongAdder written,
      Scratch scratch) {
    this.written = written;
    this.header = header;
    this.rowsBefore = rowsBefore;
    rows = new SpanBuilder(triples.rows, scratch);
    columns = new SpanBuilder(triples.columns, scratch);
    values = new SpanBuilder(triples.values, scratch);
  }

  @Override
  public void parse(Tokens text) {
    long entries = 0;
    for (; text.nextLine(); entries++) {
      readEntry(text);
    }
    written.add(entries);
  }

  @Override
  public void claim() {
    rows.claim(ColumnType.INT32);
    columns.claimUpTo(header.columns());
    values.claim(header.field().type());
  }

  @Override
  public void store() {
    rows.store();
    columns.store();
    values.store();
  }

  private void readEntry(Tokens text) {
    long row = index(text, "row", header.rows());
    long column = index(text, "column", header.columns());
    long value = header.field() == Field.PATTERN ? 1 : value(text);
    add(row, column, value);
    if (header.symmetry() == Symmetry.SKEW) {
      mirrorNegated(text, row, column, value);
    } else if (header.symmetry() == Symmetry.SYMMETRIC && row != column) {
      mirror(row, column, value);
    }
    if (text.nextToken()) {
      throw text.tokenFault("is one too many; " + form());
    }
  }

  private void mirrorNegated(Tokens text, long row, long column, long value) {
    boolean real = header.field() == Field.REAL;
    if (!real && value == Long.MIN_VALUE) {
      throw text.tokenFault("has no negative among the 64-bit integers");
    }
    if (row != column) {
      mirror(row, column, real ? value ^ Long.MIN_VALUE : -value);
    } else if (real ? Double.longBitsToDouble(value) != 0 : value != 0) {
      throw text.tokenFault("lies on the diagonal, which is 0 in a skew-symmetric matrix");
    }
  }

  @SuppressWarnings("ArgumentSelectionDefectChecker")
  private void mirror(long row, long column, long value) {
    add(column, row, value);
  }

  private void add(long row, long column, long value) {
    rows.add(rowsBefore + row - 1);
    columns.add(column);
    values.add(value);
  }

  private long index(Tokens text, String axis, long count) {
    expect(text, axis);
    if (!text.readInteger() || text.number() < 1 || text.number() > count) {
      throw text.tokenFault("is not a " + axis + " from 1 to " + count);
    }
    return text.number();
  }

  private long value(Tokens text) {
    expect(text, "value");
    if (header.field() == Field.REAL) {
      if (!text.readDecimal()) {
        throw text.tokenFault("is not a number such as 1.5, 2e-3 or nan");
      }
    } else if (!text.readInteger()) {
      throw text.tokenFault("is not a 64-bit integer, as the banner promises");
    }
    return text.number();
  }

  private void expect(Tokens text, String part) {
    if (!text.nextToken()) {
      throw text.fault("the " + part + " is missing; " + form());
    }
  }

  private String form() {
    return header.field() == Field.PATTERN
        ? "an entry of a pattern is a row and a column"
        : "an entry is a row, a column and a value";
  }
}
