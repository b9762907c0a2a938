package io.ghist.format;

import io.ghist.format.MatrixMarketHeader.Field;
import io.ghist.format.MatrixMarketHeader.Symmetry;
import java.util.function.Function;

/** Parses blocks of {@code row column [value]} lines, on one thread. */
final class MatrixMarketParser implements Function<Tokens, MatrixMarketParser.Block> {
  /**
   * The entries of a block, with their mirror images.
   *
   * @param rows rows of the table, from 0
   * @param columns columns as the file writes them, from 1
   * @param written the number of entries in the text
   */
  record Block(Span rows, Span columns, Span values, long written) {}

  private final MatrixMarketHeader header;
  private final long rowsBefore;
  private final SpanBuilder rows;
  private final SpanBuilder columns;
  private final SpanBuilder values;

  MatrixMarketParser(MatrixMarketHeader header, long rowsBefore, Scratch scratch) {
    this.header = header;
    this.rowsBefore = rowsBefore;
    rows = new SpanBuilder(scratch);
    columns = new SpanBuilder(scratch);
    values = new SpanBuilder(scratch);
  }

  @Override
  public Block apply(Tokens text) {
    long written = 0;
    for (; text.nextLine(); written++) {
      readEntry(text);
    }
    return new Block(
        rows.takeUpTo(Integer.MAX_VALUE),
        columns.takeUpTo(header.columns()),
        values.take(header.field().type()),
        written);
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
