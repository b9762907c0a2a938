package io.ghist.format;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.ghist.data.Unit;
import io.ghist.format.ColumnPieces.Clue;
import io.ghist.format.ColumnPieces.Form;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Converts one column of a block to the first type that all its cells have, on one thread. A wrong
 * type nearly always fails at the first cell, so trying them in turn costs little.
 */
final class CellConverter {
  private static final long NAN = Double.doubleToRawLongBits(Double.NaN);
  private static final long EXACT = 1L << 53;

  /** Converts the cell of a row into {@link #values}, if it has the type. */
  private interface CellReader {
    boolean read(int row, int from, int to);
  }

  private final Spelling spelling;
  private final NumberText numbers;
  private final NumberText commaNumbers = new NumberText(',', false);
  private final TimeText times;
  private final CellKinds kinds;
  private byte[] bytes = {};
  private int[] bounds = {};
  private int first;
  private int stride;
  private int rows;
  private long[] values = {};
  private int[] codes = {};
  private long[] missing = {};
  private int missingCount;

  // What the reader of the present type has noticed. Rows are the first such, or -1.
  private int negativeRow;
  private boolean unsigned;
  private int roundedRow;
  private int orderedRow;
  private int[] nanos = {};
  private long step;
  private Unit.Kind timeKind = Unit.Kind.NUMBER;
  private boolean mixedTimes;

  CellConverter(Spelling spelling) {
    this.spelling = spelling;
    numbers = spelling.numbers();
    times = spelling.times();
    kinds = new CellKinds(spelling);
  }

  void convert(CsvBlock block, ColumnPieces column) {
    start(block, column.plan().column());
    if (column.plan().mode() != ColumnPlan.Mode.INFER
        || column.hasText()
        || !convertValues(block, column)) {
      convertTexts(block, column);
    }
  }

  private void convertTexts(CsvBlock block, ColumnPieces column) {
    reset();
    TextCells cells = column.text();
    for (int row = 0; row < rows; row++) {
      int code = cells.code(block, row, column.plan(), kinds);
      codes[row] = Math.max(0, code);
      missing[row >>> 6] |= (long) (code >>> 31) << row;
      missingCount += code >>> 31;
    }
    Piece piece = column.add(block, Form.TEXT, Unit.NONE, missingCount == 0 ? null : missing);
    MemorySegment.copy(codes, 0, piece.codes(), JAVA_INT_UNALIGNED, 0, rows);
  }

  private void start(CsvBlock block, int column) {
    bytes = block.rows().bytes();
    bounds = block.rows().bounds();
    rows = block.rows().rows();
    first = 2 * column;
    stride = 2 * block.width();
    if (values.length < rows) {
      values = new long[2 * rows];
      nanos = new int[2 * rows];
      codes = new int[2 * rows];
      missing = new long[Math.ceilDiv(2 * rows, Long.SIZE)];
    }
  }

  private boolean convertValues(CsvBlock block, ColumnPieces column) {
    if (readIntegers() && !(unsigned && negativeRow >= 0)) {
      note(column, Clue.NEGATIVE, block, negativeRow);
      note(column, Clue.ROUNDED, block, roundedRow);
      Form form = missingCount == rows ? Form.EMPTY : unsigned ? Form.UNSIGNED : Form.INTEGER;
      return store(block, column, form, Unit.NONE);
    }
    if (convertFloats(block, column, numbers)
        || (!spelling.hasDecimalMark() && convertFloats(block, column, commaNumbers))) {
      return store(block, column, Form.FLOAT, Unit.NONE);
    }
    if (readAll(this::readBoolean)) {
      return store(block, column, Form.UNIT, Unit.BOOLEAN);
    }
    return convertTimes(block, column);
  }

  private boolean store(CsvBlock block, ColumnPieces column, Form form, Unit unit) {
    Piece piece = column.add(block, form, unit, missingCount == 0 ? null : missing);
    // An empty piece may lie among texts, whose codes its numbers would overwrite.
    if (form != Form.EMPTY) {
      MemorySegment.copy(values, 0, piece.numbers(), JAVA_LONG_UNALIGNED, 0, rows);
    }
    return true;
  }

  private static void note(ColumnPieces column, Clue clue, CsvBlock block, int row) {
    if (row >= 0) {
      column.note(clue, block, row);
    }
  }

  private void reset() {
    Arrays.fill(missing, 0);
    missingCount = 0;
    negativeRow = -1;
    unsigned = false;
    roundedRow = -1;
    orderedRow = -1;
  }

  private boolean skipMissing(int row, int from, int to, long filler) {
    if (!spelling.isMissing(bytes, from, to)) {
      return false;
    }
    values[row] = filler;
    nanos[row] = 0;
    missing[row >>> 6] |= 1L << row;
    missingCount++;
    return true;
  }

  /** Numbers have loops of their own, which the compiler sees with one kind of cell each. */
  private boolean readAll(CellReader reader) {
    reset();
    for (int row = 0, at = first; row < rows; row++, at += stride) {
      int from = bounds[at];
      int to = bounds[at + 1];
      if (!skipMissing(row, from, to, 0) && !reader.read(row, from, to)) {
        return false;
      }
    }
    return true;
  }

  private boolean readIntegers() {
    reset();
    for (int row = 0, at = first; row < rows; row++, at += stride) {
      if (!readInteger(row, bounds[at], bounds[at + 1])) {
        return false;
      }
    }
    return true;
  }

  private boolean readInteger(int row, int from, int to) {
    if (skipMissing(row, from, to, 0)) {
      return true;
    }
    if (!numbers.readInteger(bytes, from, to) && !readTidied(numbers, from, to, Form.INTEGER)) {
      return false;
    }
    long value = numbers.integer();
    values[row] = value;
    if (negativeRow < 0 && value < 0 && !numbers.isUnsigned()) {
      negativeRow = row;
    }
    if (value > EXACT || value < -EXACT || numbers.isUnsigned()) {
      noteLarge(row, numbers.isUnsigned() ? value : Math.abs(value));
    }
    return true;
  }

  private void noteLarge(int row, long size) {
    unsigned |= numbers.isUnsigned();
    if (roundedRow < 0 && size >>> Long.numberOfTrailingZeros(size) >>> 53 != 0) {
      roundedRow = row;
    }
  }

  private boolean readTidied(NumberText reader, int from, int to, Form form) {
    if (!spelling.hasDecimalMark() && bytes[from] > ' ' && bytes[to - 1] != ' ') {
      return false;
    }
    byte[] tidy = reader.tidy(bytes, from, to);
    return form == Form.INTEGER
        ? reader.readInteger(tidy, 0, tidy.length - 1)
        : reader.readDouble(tidy, 0, tidy.length - 1);
  }

  private boolean convertFloats(CsvBlock block, ColumnPieces column, NumberText reader) {
    if (!readFloats(reader)) {
      return false;
    }
    note(column, Clue.ROUNDED, block, roundedRow);
    missingCount = 0;
    Clue sure = reader.mark() == '.' ? Clue.POINT : Clue.COMMA;
    Clue unsure = reader.mark() == '.' ? Clue.POINT_OR_GROUP : Clue.COMMA_OR_GROUP;
    for (int row = 0, at = first;
        row < rows && !spelling.hasDecimalMark() && !column.clues().containsKey(sure);
        row++, at += stride) {
      int mark = bounds[at];
      while (mark < bounds[at + 1] && bytes[mark] != reader.mark()) {
        mark++;
      }
      if (mark < bounds[at + 1] && values[row] != NAN) {
        column.note(mayGroup(bounds[at], mark, bounds[at + 1]) ? unsure : sure, block, row);
      }
    }
    return true;
  }

  private boolean mayGroup(int from, int mark, int to) {
    int start = from;
    while (start < mark && !NumberText.isDigit(bytes[start])) {
      start++;
    }
    return to - mark == 4
        && mark > start
        && mark - start <= 3
        && bytes[start] != '0'
        && NumberText.isDigit(bytes[mark + 1])
        && NumberText.isDigit(bytes[mark + 2]);
  }

  private boolean readFloats(NumberText reader) {
    reset();
    for (int row = 0, at = first; row < rows; row++, at += stride) {
      if (!readFloat(reader, row, bounds[at], bounds[at + 1])) {
        return false;
      }
    }
    return true;
  }

  private boolean readFloat(NumberText reader, int row, int from, int to) {
    if (skipMissing(row, from, to, NAN)) {
      return true;
    }
    if (!reader.readDouble(bytes, from, to) && !readTidied(reader, from, to, Form.FLOAT)) {
      return false;
    }
    values[row] = Double.doubleToRawLongBits(reader.value());
    if (reader.takeRounded() && roundedRow < 0) {
      roundedRow = row;
    }
    return true;
  }

  private boolean readBoolean(int row, int from, int to) {
    values[row] = Spelling.booleanOf(bytes, from, to);
    return values[row] >= 0;
  }

  private boolean convertTimes(CsvBlock block, ColumnPieces column) {
    boolean stored = false;
    for (TimeText.Order order : column.plan().orders()) {
      if (column.refuted().contains(order)) {
        continue;
      }
      step = Unit.DATE.nanoseconds();
      timeKind = Unit.Kind.NUMBER;
      mixedTimes = false;
      if (!readAll((row, from, to) -> readTime(row, from, to, order))) {
        column.refuted().add(order);
      } else if (!stored) {
        if (mixedTimes || !scaleTimes()) {
          return false;
        }
        note(
            column,
            order == TimeText.Order.MDY ? Clue.MONTH_FIRST : Clue.DAY_FIRST,
            block,
            orderedRow);
        stored = store(block, column, Form.UNIT, Unit.of(timeKind, step));
        if (orderedRow < 0) {
          break;
        }
      }
    }
    return stored;
  }

  private boolean readTime(int row, int from, int to, TimeText.Order order) {
    if (!times.read(bytes, from, to, order)) {
      return false;
    }
    values[row] = times.seconds();
    nanos[row] = times.nanos();
    step = Math.min(step, times.step());
    mixedTimes |= timeKind != times.kind() && timeKind != Unit.Kind.NUMBER;
    timeKind = times.kind();
    orderedRow = orderedRow < 0 && times.dependsOnOrder() ? row : orderedRow;
    return true;
  }

  /** Turns seconds and nanoseconds into steps, unless they are too many for a long. */
  private boolean scaleTimes() {
    try {
      for (int row = 0; row < rows; row++) {
        values[row] =
            step > TimeText.SECOND
                ? values[row] / (step / TimeText.SECOND)
                : Math.addExact(
                    Math.multiplyExact(values[row], TimeText.SECOND / step), nanos[row] / step);
      }
      return true;
    } catch (ArithmeticException _) {
      return false;
    }
  }
}
