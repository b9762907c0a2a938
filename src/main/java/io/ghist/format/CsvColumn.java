package io.ghist.format;

import io.ghist.data.Categories;
import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.Unit;
import io.ghist.format.ColumnPieces.Clue;
import io.ghist.format.ColumnPieces.Form;
import io.ghist.support.GHistException;
import io.ghist.support.Job;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides the type of a column from all its pieces. How they fell to blocks makes no difference.
 */
final class CsvColumn {
  sealed interface Verdict {}

  record Read(HostColumn column, @Nullable String warning) implements Verdict {}

  record Refused(String problem) implements Verdict {}

  /** Some blocks were converted in a way that others have ruled out. */
  record ReadAgain(ColumnPlan plan) implements Verdict {}

  /**
   * What the rest of the table says about a mark that may be decimal or group thousands.
   *
   * @param point whether some column surely has a decimal point
   * @param formatted whether some column has numbers that are formatted for people
   */
  record Marks(boolean point, boolean comma, boolean formatted, char delimiter) {}

  private final ColumnPlan plan;
  private final String name;
  private final Advice advice;
  private final List<ColumnPieces> threads;
  private final ColumnPages pages;
  private final Set<Form> forms = EnumSet.noneOf(Form.class);
  private final Set<Unit> units = EnumSet.noneOf(Unit.class);
  private final Map<Clue, Cell> clues = new EnumMap<>(Clue.class);
  private final List<TimeText.Order> orders;

  CsvColumn(List<ColumnPieces> threads, ColumnPages pages) {
    this.threads = threads;
    this.pages = pages;
    plan = threads.getFirst().plan();
    name = plan.name();
    advice = plan.spelling().advice();
    orders = new ArrayList<>(plan.orders());
    for (ColumnPieces thread : threads) {
      forms.addAll(thread.forms());
      units.addAll(thread.units());
      orders.removeAll(thread.refuted());
      thread.clues().forEach((clue, cell) -> clues.merge(clue, cell, Cell::earlier));
    }
    forms.remove(Form.EMPTY);
  }

  int position() {
    return plan.column();
  }

  boolean isEmpty() {
    return forms.isEmpty();
  }

  /** Returns whether this is a column of numbers that shows the clue. */
  boolean shows(Clue clue) {
    return isNumbers() && clues.containsKey(clue);
  }

  boolean hasFormattedNumbers() {
    for (ColumnPieces thread : threads) {
      if (thread.hasText() && thread.text().census().has(CellKinds.Kind.FORMATTED)) {
        return true;
      }
    }
    return false;
  }

  Verdict decide(Marks marks, String source, Job job) {
    PieceJoiner pieces = new PieceJoiner(name, pages, threads.getFirst().index(), job);
    if (plan.mode() != ColumnPlan.Mode.INFER || forms.equals(Set.of(Form.TEXT))) {
      return text(source, pieces);
    }
    if (isNumbers()) {
      return numbers(marks, pieces);
    }
    return forms.equals(Set.of(Form.UNIT)) ? withUnit(pieces) : new ReadAgain(plan.mixed());
  }

  private boolean isNumbers() {
    boolean point = clues.containsKey(Clue.POINT) || clues.containsKey(Clue.POINT_OR_GROUP);
    boolean comma = clues.containsKey(Clue.COMMA) || clues.containsKey(Clue.COMMA_OR_GROUP);
    return !forms.contains(Form.TEXT) && !forms.contains(Form.UNIT) && !(point && comma);
  }

  private Verdict numbers(Marks marks, PieceJoiner pieces) {
    Cell unclear = unclearMark(marks);
    if (unclear != null) {
      return refuse(
          unclear,
          ", where the mark may be decimal or group digits; give --decimal comma if numbers are"
              + " written as 1.234,5 or --decimal point if as 1,234.5");
    }
    boolean unsigned = forms.contains(Form.UNSIGNED);
    if (!forms.isEmpty()
        && !forms.contains(Form.FLOAT)
        && !(unsigned && clues.containsKey(Clue.NEGATIVE))) {
      ColumnType type = unsigned ? ColumnType.UINT64 : ColumnType.INT64;
      return new Read(pieces.integers(type, Unit.NONE), null);
    }
    Cell rounded = clues.get(Clue.ROUNDED);
    if (rounded != null) {
      return refuse(
          rounded,
          ", which float64 would round, and the column fits neither int64 nor uint64; write the"
              + " number with a decimal point to accept rounding");
    }
    return new Read(pieces.floats(), null);
  }

  private @Nullable Cell unclearMark(Marks marks) {
    Cell comma = Cell.earlier(clues.get(Clue.COMMA), clues.get(Clue.COMMA_OR_GROUP));
    if (marks.delimiter == ',') {
      return comma;
    }
    if (clues.containsKey(Clue.POINT) || clues.containsKey(Clue.COMMA)) {
      return null;
    }
    if (comma != null) {
      return marks.comma && !marks.point ? null : comma;
    }
    // Semicolons are what spreadsheets save where the decimal mark is a comma.
    boolean doubt = marks.comma || (!marks.point && (marks.formatted || marks.delimiter == ';'));
    return doubt ? clues.get(Clue.POINT_OR_GROUP) : null;
  }

  private Verdict withUnit(PieceJoiner pieces) {
    // Within a kind, the units are declared from coarse to fine.
    Unit finest = units.stream().max(Comparator.naturalOrder()).orElseThrow();
    if (orders.isEmpty() || units.stream().anyMatch(unit -> unit.kind() != finest.kind())) {
      return new ReadAgain(plan.mixed());
    }
    Cell dayFirst = clues.get(Clue.DAY_FIRST);
    if (dayFirst != null && orders.size() > 1) {
      return refuse(
          dayFirst,
          ", and no row tells whether the day or the month comes first; give --date-order dmy or"
              + " --date-order mdy");
    }
    if (dayFirst != null && orders.getFirst() == TimeText.Order.MDY) {
      return new ReadAgain(plan.with(TimeText.Order.MDY));
    }
    try {
      return new Read(pieces.integers(ColumnType.INT64, finest), null);
    } catch (ArithmeticException _) {
      return new ReadAgain(plan.mixed());
    }
  }

  private Verdict text(String source, PieceJoiner pieces) {
    Census census = new Census();
    if (plan.mode() != ColumnPlan.Mode.TEXT) {
      threads.forEach(thread -> census.addAll(thread.text().census()));
    }
    String problem = census.problem(name, advice);
    if (problem != null) {
      return new Refused(problem);
    }
    try {
      HostColumn column = pieces.texts(threads.getFirst().texts());
      return column != null
          ? new Read(column, advice == Advice.FOR_NEW_CUTS ? census.doubt(name) : null)
          : new Refused(
              "%s: column '%s' has more than %d distinct texts, too many for categories; give --ignore %s"
                  .formatted(source, name, Categories.MAX_DISTINCT, Advice.word(name)));
    } catch (GHistException e) {
      return new Refused(
          source + ": " + e.getMessage() + ", or give --ignore " + Advice.word(name));
    }
  }

  private Refused refuse(Cell cell, String problem) {
    return new Refused(cell.in(name) + problem + advice.otherwise(name));
  }
}
