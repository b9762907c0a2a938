package io.ghist.format;

import io.ghist.format.CellKinds.Kind;
import io.ghist.format.TextSample.Row;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Compares a row with those below it, to tell names from data. */
final class HeaderEvidence {
  /** Enough rows and columns to judge by, and few enough for a JVM that has just started. */
  private static final int MAX_CELLS = 9;

  private static final int MAX_COLUMNS = 256;

  private final Row row;
  private final List<Row> below;

  /** Cells that are unlike the numbers, dates or booleans below them, and cells that are alike. */
  private int unlike;

  private int alike;
  private boolean recurs;
  private boolean years = true;
  private boolean wholeAboveFractions = true;

  HeaderEvidence(Row row, List<Row> below, CellKinds kinds) {
    this.row = row;
    this.below = below;
    for (int column = 0; column < Math.min(row.size(), MAX_COLUMNS); column++) {
      Kind own = kinds.of(row.cell(column)).family();
      Kind usual = usualKind(column, kinds);
      if (own == Kind.MISSING) {
        continue;
      }
      if (usual == Kind.WORD || (usual == Kind.MISSING && own == Kind.WORD)) {
        recurs |= occursBelow(column);
      } else if (own == usual || usual == Kind.MISSING) {
        alike++;
        years &= isYear(row.cell(column)) && !below.isEmpty() && !isYear(last(column));
        wholeAboveFractions = wholeAboveFractions && isWholeAboveFractions(column);
      } else {
        unlike++;
      }
    }
  }

  /** Returns whether the row is words above values. */
  boolean showsNames() {
    return unlike > alike;
  }

  /** Returns whether the row is like the rest. */
  boolean showsData() {
    return unlike == 0 && (alike > 0 ? !(years && alike > 1) && !isNumbering() : recurs);
  }

  /** Returns whether all columns are text, so that little tells their names from their values. */
  boolean isAllText() {
    return unlike == 0 && alike == 0;
  }

  /** Returns whether the row is the 0, 1, 2 that pandas saves for columns without names. */
  boolean isNumberingOfOtherValues() {
    return isNumbering() && (row.cell(0).isEmpty() || fractionsBelow(0) > 0);
  }

  /** Returns whether the row's numbers may be names, such as wavelengths or a single year. */
  boolean mayBeNumbersAsNames() {
    return unlike == 0 && alike > 0 && wholeAboveFractions;
  }

  private boolean isWholeAboveFractions(int column) {
    return !hasFraction(row.cell(column)) && 2 * fractionsBelow(column) > below.size();
  }

  private int fractionsBelow(int column) {
    int count = 0;
    for (Row other : below) {
      count += hasFraction(other.cell(column)) ? 1 : 0;
    }
    return count;
  }

  private static boolean hasFraction(String cell) {
    int mark = Math.max(cell.lastIndexOf('.'), cell.lastIndexOf(','));
    return mark >= 0 && mark + 1 < cell.length() && Character.isDigit(cell.charAt(mark + 1));
  }

  private boolean isNumbering() {
    int first = 0;
    while (first < row.size() && row.cell(first).isEmpty()) {
      first++;
    }
    for (int column = first; column < row.size(); column++) {
      if (!row.cell(column).equals(Integer.toString(column - first))) {
        return false;
      }
    }
    return row.size() > 2
        || (first == 1 && !below.isEmpty() && below.getFirst().cell(0).equals("0"));
  }

  private Kind usualKind(int column, CellKinds kinds) {
    Map<Kind, Integer> counts = new EnumMap<>(Kind.class);
    Kind usual = Kind.MISSING;
    for (int i = 0, seen = 0; i < below.size() && seen < MAX_CELLS; i++) {
      Kind kind = kinds.of(below.get(i).cell(column)).family();
      if (kind != Kind.MISSING) {
        seen++;
        int count = counts.getOrDefault(kind, 0) + 1;
        counts.put(kind, count);
        usual = count >= counts.getOrDefault(usual, 0) ? kind : usual;
      }
    }
    return usual == Kind.QUANTITY ? Kind.WORD : usual;
  }

  private boolean occursBelow(int column) {
    for (Row other : below) {
      if (other.cell(column).equals(row.cell(column))) {
        return true;
      }
    }
    return false;
  }

  private String last(int column) {
    return below.getLast().cell(column);
  }

  private static boolean isYear(String cell) {
    return cell.length() == 4 && cell.matches("(19|20)\\d\\d");
  }
}
