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

  private static final List<Kind> ORDERED = List.of(Kind.NUMBER, Kind.DATE, Kind.TIME);

  private final long[] counts = new long[Kind.values().length];
  private final Map<Kind, Cell> firsts = new EnumMap<>(Kind.class);

  /** Distinct texts of each kind, until there are more than a few. */
  private final Map<Kind, Set<String>> samples = new EnumMap<>(Kind.class);

  /** The cells of some kinds. */
  private record Group(long count, int distinct, @Nullable Cell first) {}

  void count(Kind kind) {
    counts[kind.ordinal()]++;
  }

  /** Takes a cell whose text may be new. */
  void meet(Kind kind, CsvBlock block, int row, int column) {
    Set<String> seen = sample(kind);
    if (seen.size() <= FEW) {
      Cell cell = block.cell(row, column);
      seen.add(cell.text());
      firsts.putIfAbsent(kind, cell);
    }
  }

  boolean has(Kind kind) {
    return firsts.containsKey(kind);
  }

  void addAll(Census other) {
    other.firsts.forEach(
        (kind, cell) -> {
          counts[kind.ordinal()] += other.counts[kind.ordinal()];
          firsts.merge(kind, cell, Cell::earlier);
          sample(kind).addAll(other.sample(kind));
        });
  }

  /** Returns why the column cannot be taken for categories without asking, if so. */
  @Nullable String problem(String column) {
    for (Kind family : ORDERED) {
      Group values = group(kind -> kind.family() == family);
      Group others = group(kind -> kind.family() != family);
      if (values.first != null && others.first == null) {
        return firsts.getOrDefault(Kind.FORMATTED, values.first).in(column)
            + mismatch(family)
            + Advice.otherwise(column);
      }
      boolean few =
          others.distinct <= FEW
              && (values.distinct > others.distinct || values.count >= others.count);
      if (others.first != null && (few || values.count >= VAST_MAJORITY * others.count)) {
        return "%s among %ss; correct it, or give --missing %s if it means missing%s"
            .formatted(
                others.first.in(column),
                family.name().toLowerCase(Locale.ROOT),
                Tokens.quote(others.first.text()),
                Advice.otherwise(column));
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

  private Group group(Predicate<Kind> member) {
    long count = 0;
    int distinct = 0;
    Cell first = null;
    for (Map.Entry<Kind, Cell> entry : firsts.entrySet()) {
      if (member.test(entry.getKey())) {
        count += counts[entry.getKey().ordinal()];
        distinct += sample(entry.getKey()).size();
        first = Cell.earlier(first, entry.getValue());
      }
    }
    return new Group(count, Math.min(distinct, FEW + 1), first);
  }

  private Set<String> sample(Kind kind) {
    return samples.computeIfAbsent(kind, _ -> new HashSet<>());
  }
}
