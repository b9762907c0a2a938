package io.ghist.boost;

import static java.util.Objects.requireNonNull;

import io.ghist.data.Categories;
import io.ghist.data.HostColumn;
import io.ghist.data.KeyRange;
import io.ghist.data.Unit;
import io.ghist.data.ValueType;
import io.ghist.index.Blanks;
import io.ghist.index.CategoryMatch;
import io.ghist.index.FeatureCuts;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.support.GHistException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What the rows of an index should predict, and how much each counts.
 *
 * @param classes the text of each class; none for a regression
 * @param values each row's number, or the position of its class
 * @param weights null if every row counts once
 */
record Labels(String name, List<String> classes, double[] values, double @Nullable [] weights) {
  /** Up to so many whole numbers may be the codes of classes as well as amounts. */
  private static final int FEW = 32;

  /** Each class takes a tree per round, and two numbers per row. */
  private static final int MAX_CLASSES = 1000;

  /** Reads the labels to train on. Without an objective, they must show which one is meant. */
  static Labels of(GHistIndexMatrix index, @Nullable Objective asked) {
    HostColumn column = column(index, "the index");
    double[] values = labels(index, column, "");
    Map<Double, Integer> firstRows =
        firstRows(values, asked == Objective.CLASSIFICATION || isText(column) ? MAX_CLASSES : FEW);
    Objective objective = asked != null ? asked : guess(column, firstRows.keySet());
    if (objective == Objective.REGRESSION) {
      return numbered(index, column, values, List.of(), "");
    }
    if (firstRows.size() < 2 || firstRows.size() > MAX_CLASSES) {
      throw new GHistException(
          "label '%s' has %s, but a classification needs 2 to %d classes"
              .formatted(
                  column.name(),
                  firstRows.size() < 2 ? "only one value" : "more than " + MAX_CLASSES + " values",
                  MAX_CLASSES));
    }
    List<String> classes = firstRows.values().stream().map(row -> text(column, row)).toList();
    return numbered(index, column, values, classes, "");
  }

  /** Reads the labels of validation rows, whose texts may be numbered otherwise than these. */
  Labels ofValidation(GHistIndexMatrix index) {
    HostColumn column = column(index, "the validation data");
    String where = " of the validation data";
    return numbered(index, column, labels(index, column, where), classes, where);
  }

  double weight(int row) {
    return weights == null ? 1 : weights[row];
  }

  private static Labels numbered(
      GHistIndexMatrix index,
      HostColumn column,
      double[] values,
      List<String> classes,
      String where) {
    if (classes.isEmpty()) {
      checkNumbers(column, values, where);
    } else {
      toClasses(column, values, classes, where);
    }
    double[] weights = index.weight().map(each -> read(each, where)).orElse(null);
    if (values.length == 0
        || (weights != null && Arrays.stream(weights).allMatch(weight -> weight == 0))) {
      throw new GHistException(
          "label '" + column.name() + "'" + where + " has no row with a weight above 0");
    }
    return new Labels(column.name(), classes, values, weights);
  }

  private static Objective guess(HostColumn column, Set<Double> distinct) {
    if (isText(column) || column.meaning() == Unit.BOOLEAN || distinct.size() == 2) {
      return Objective.CLASSIFICATION;
    }
    if (distinct.size() > 2
        && distinct.size() <= FEW
        && distinct.stream().allMatch(value -> value % 1 == 0)) {
      throw new GHistException(
          "label '%s' holds %d different whole numbers, which may be classes or amounts; say --objective classification or --objective regression"
              .formatted(column.name(), distinct.size()));
    }
    return Objective.REGRESSION;
  }

  private static void checkNumbers(HostColumn column, double[] values, String where) {
    if (isText(column)) {
      throw new GHistException(
          "label '%s'%s holds text, but a regression needs numbers"
              .formatted(column.name(), where));
    }
    for (int row = 0; row < values.length; row++) {
      if (Double.isInfinite(values[row])) {
        throw inRow(column, "is infinite", row, where, "leave that row out");
      }
    }
  }

  private static void toClasses(
      HostColumn column, double[] values, List<String> classes, String where) {
    CategoryMatch match =
        new CategoryMatch(
            new FeatureCuts(column.name(), classes, false),
            column.meaning(),
            column.type().valueType());
    double[] known = {};
    double[] positions = {};
    for (int row = 0; row < values.length; row++) {
      int found = Arrays.binarySearch(known, values[row]);
      if (found < 0) {
        found = -found - 1;
        positions = inserted(positions, found, position(column, row, match, where));
        known = inserted(known, found, values[row]);
      }
      values[row] = positions[found];
    }
  }

  private static int position(HostColumn column, int row, CategoryMatch match, String where) {
    if (Math.abs(column.getDouble(row)) >= 0x1p53 && !column.type().valueType().isFloat()) {
      // Neighbours are one double there, and would silently become one class.
      throw inRow(column, "is too large a number for a class", row, where, "store it as text");
    }
    String text = text(column, row);
    return match
        .bin(text)
        .orElseThrow(
            () ->
                inRow(
                    column,
                    "is '" + text + "'",
                    row,
                    where,
                    "the training rows have no such class"));
  }

  /** Returns the first row of each value, and stops at one more value than {@code most}. */
  private static Map<Double, Integer> firstRows(double[] values, int most) {
    Map<Double, Integer> rows = new TreeMap<>();
    double[] known = {};
    for (int row = 0; row < values.length && known.length <= most; row++) {
      int found = Arrays.binarySearch(known, values[row]);
      if (found < 0) {
        known = inserted(known, -found - 1, values[row]);
        rows.put(values[row], row);
      }
    }
    return rows;
  }

  /** A short sorted array is searched without the boxing that a map would take in every row. */
  private static double[] inserted(double[] values, int at, double value) {
    double[] longer = Arrays.copyOf(values, values.length + 1);
    System.arraycopy(values, at, longer, at + 1, values.length - at);
    longer[at] = value;
    return longer;
  }

  /** An index carries its label as it came, so the cuts' missing value is still in it. */
  private static double[] labels(GHistIndexMatrix index, HostColumn column, String where) {
    Blanks blanks = index.cuts().blanks();
    double missing = missingIn(column, blanks);
    double[] values = read(column, where);
    // Features may lack 0 or -1 where the label has those for classes.
    boolean meant =
        !isText(column)
            && !Double.isNaN(missing)
            && (missing == 0 || firstRows(values, 2).size() <= 2);
    for (int row = 0; !meant && row < values.length; row++) {
      if (values[row] == missing) {
        throw inRow(
            column,
            "is missing",
            row,
            where,
            "it holds the missing value "
                + blanks.missing()
                + ", so fill it in, or leave that row out");
      }
    }
    return values;
  }

  /** Returns the number that is the missing value in a column, or NaN. */
  private static double missingIn(HostColumn column, Blanks blanks) {
    if (column.meaning() instanceof Categories dictionary) {
      int code = CategoryMatch.positionOfMissing(dictionary.texts(), blanks);
      return code < 0 ? Double.NaN : code;
    }
    ValueType type = column.type().valueType();
    KeyRange keys = blanks.keys(column.type(), type);
    return keys.isEmpty() ? Double.NaN : type.value(keys.low()).doubleValue();
  }

  private static double[] read(HostColumn column, String where) {
    double[] values = new double[Math.toIntExact(column.rows())];
    column.readDoubles(0, values.length, values);
    for (int row = 0; row < values.length; row++) {
      if (Double.isNaN(values[row])) {
        throw inRow(column, "is missing", row, where, "fill it in, or leave that row out");
      }
      values[row] += 0.0; // So that -0.0 is no value of its own.
    }
    return values;
  }

  private static HostColumn column(GHistIndexMatrix index, String what) {
    var _ = IndexRows.count(index);
    return index
        .label()
        .orElseThrow(
            () -> new GHistException(what + " has no label; name its column with --label"));
  }

  private static boolean isText(HostColumn column) {
    return column.meaning() instanceof Categories;
  }

  private static String text(HostColumn column, int row) {
    return requireNonNull(Categories.textOf(column, row));
  }

  private static GHistException inRow(
      HostColumn column, String problem, int row, String where, String advice) {
    return new GHistException(
        "label '%s' %s in row %d%s (counting from 0); %s"
            .formatted(column.name(), problem, row, where, advice));
  }
}
