package io.ghist.format;

import io.ghist.format.CellKinds.Kind;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Counts what the cells of a text column look like, to tell whether it was meant as text. */
final class Census {
  /** So many distinct texts among numbers are taken for words that mean missing. */
  private static final int FEW = 3;

  /** With so many values per other cell, the other cells are taken for mistakes. */
  private static final int VAST_MAJORITY = 9;

  private static final List<Kind> ORDERED =
      List.of(Kind.NUMBER, Kind.DATE, Kind.TIME, Kind.DURATION);

  private final Map<Kind, Tally> tallies = new EnumMap<>(Kind.class);

  /** The cells of one kind, or of several. */
  static final class Tally {
    /** Distinct texts, until there are more than a few. */
    private final Set<String> samples = new HashSet<>();

    private long count;
    private @Nullable Cell first;

    void count() {
      count++;
    }

    private void addAll(Tally other) {
      samples.addAll(other.samples);
      count += other.count;
      first = Cell.earlier(first, other.first);
    }

    private int distinct() {
      return Math.min(samples.size(), FEW + 1);
    }
  }

  /** Takes a cell whose text may be new, and returns where such cells are to be counted. */
  Tally meet(Kind kind, CsvBlock block, int row, int column) {
    Tally tally = tally(kind);
    if (tally.samples.size() <= FEW) {
      Cell cell = block.cell(row, column);
      tally.samples.add(cell.text());
      tally.first = Cell.earlier(tally.first, cell);
    }
    return tally;
  }

  boolean has(Kind kind) {
    return tallies.containsKey(kind);
  }

  void addAll(Census other) {
    other.tallies.forEach((kind, tally) -> tally(kind).addAll(tally));
  }

  /** Returns why the column cannot be taken for categories without asking, if so. */
  @Nullable String problem(String column, Advice advice) {
    for (Kind family : ORDERED) {
      Tally values = group(kind -> kind.family() == family);
      Tally others = group(kind -> kind.family() != family);
      if (values.first != null && others.first == null) {
        Cell formatted = group(Kind.FORMATTED::equals).first;
        return (formatted != null ? formatted : values.first).in(column)
            + mismatch(family)
            + advice.otherwise(column);
      }
      boolean few =
          others.distinct() <= FEW
              && (values.distinct() > others.distinct() || values.count >= others.count);
      if (others.first != null && (few || values.count >= VAST_MAJORITY * others.count)) {
        return "%s among %ss; correct it, or %s%s"
            .formatted(
                others.first.in(column),
                family.name().toLowerCase(Locale.ROOT),
                advice.ifMissing(others.first.text()),
                advice.otherwise(column));
      }
    }
    return null;
  }

  /** Returns why the user may not expect categories, if so. */
  @Nullable String doubt(String column) {
    Predicate<Kind> ordered = kind -> ORDERED.contains(kind.family()) || kind == Kind.QUANTITY;
    if (group(ordered).count < group(ordered.negate()).count) {
      return null;
    }
    Cell odd = group(kind -> !ORDERED.contains(kind.family())).first;
    Cell shown = odd != null ? odd : group(ordered).first;
    return shown == null
        ? null
        : "%s, so it is read as categories, though most cells look like numbers or dates; --categorical %s confirms that"
            .formatted(shown.in(column), Advice.word(column));
  }

  private static String mismatch(Kind family) {
    return family == Kind.NUMBER
        ? ", which is not a plain number; give --decimal comma if numbers are written as 1.234,5"
            + " or --decimal point if as 1,234.5, and save them without other signs"
        : ", but its dates fit no one order of day and month, or no one unit; write them alike";
  }

  private Tally group(Predicate<Kind> member) {
    Tally group = new Tally();
    tallies.forEach(
        (kind, tally) -> {
          if (member.test(kind)) {
            group.addAll(tally);
          }
        });
    return group;
  }

  private Tally tally(Kind kind) {
    return tallies.computeIfAbsent(kind, _ -> new Tally());
  }
}
