package io.ghist.quantile;

import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.LongFunction;

/**
 * The cut rule, which docs/cuts.md states in words and proves the bound of.
 *
 * <p>It reads a {@link Distribution} that may be known only roughly. Where it meets a cell that it
 * needs finer, it goes on with an estimate, so that one run asks for all that the next round should
 * fetch. The result counts once a run asks for nothing.
 *
 * <p>Every comparison is exact and none depends on the unit of weight.
 */
final class CutRule {
  /** A mixed bin may exceed the least possible by one part in this many. */
  private static final int SLACK = 4;

  /** The values that outweigh a fair share, and what they leave for the others. */
  private record Heavy(List<Cell> cells, long lightWeight, int lightBins) {
    long fairShare() {
      return lightWeight / lightBins;
    }
  }

  /** The light values between two heavy ones. */
  private static final class Run {
    final long start;
    final long end;
    int bins = 1;

    Run(long start, long end) {
      this.start = start;
      this.end = end;
    }

    long weight() {
      return end - start;
    }
  }

  private final Distribution values;
  private final int maxBins;

  private CutRule(Distribution values, int maxBins) {
    this.values = values;
    this.maxBins = maxBins;
  }

  /** Returns the first value of each bin. */
  static Starts bins(Distribution values, int maxBins) {
    return new CutRule(values, maxBins).bins();
  }

  private Starts bins() {
    Heavy heavy = heavy();
    if (heavy.lightWeight == 0) {
      return Starts.of(heavy.cells, values.weight());
    }
    List<Run> runs = runsBetween(heavy.cells);
    if (runs.size() > heavy.lightBins) {
      return Starts.of(
          new Packing(atoms(heavy, runs), values.weight(), maxBins).bins(), values.weight());
    }
    Starts even = evenRanks(heavy, runs);
    long largest = even.count() == maxBins ? even.largestMixed() : Long.MAX_VALUE;
    long allowed = heavy.lightWeight * (SLACK + 1) / ((long) heavy.lightBins * SLACK);
    // No bins at all can keep below the fair share rounded up, so packing would not either.
    long least = Math.ceilDiv(heavy.lightWeight, heavy.lightBins);
    if (largest <= Math.max(allowed, least)) {
      return even;
    }
    // Known values already show ties, so the atoms are asked for in the same round as the ranks.
    List<Cell> atoms = atoms(heavy, runs);
    if (!values.isSettled()) {
      return even;
    }
    Packing packing = new Packing(atoms, values.weight(), maxBins);
    return packing.capacity() < largest ? Starts.of(packing.bins(), values.weight()) : even;
  }

  /** Finds the values that weigh more than the lighter values' weight per remaining bin. */
  private Heavy heavy() {
    // Taking each cell for one value can only lower the fair share, so this finds every suspect.
    Heavy suspects = lowerShare(values::heavierThan);
    List<Cell> singles = new ArrayList<>();
    for (Cell cell : suspects.cells) {
      if (values.at(cell.start()).single()) {
        singles.add(cell);
      }
    }
    return singles.size() == suspects.cells.size()
        ? suspects
        : lowerShare(share -> singles.stream().filter(cell -> cell.weight() > share).toList());
  }

  private Heavy lowerShare(LongFunction<List<Cell>> heavierThan) {
    Heavy heavy = new Heavy(List.of(), values.weight(), maxBins);
    while (true) {
      List<Cell> cells = heavierThan.apply(heavy.fairShare());
      if (cells.size() == heavy.cells.size()) {
        return heavy;
      }
      long light = values.weight();
      for (Cell cell : cells) {
        light -= cell.weight();
      }
      heavy = new Heavy(cells, light, maxBins - cells.size());
    }
  }

  private List<Run> runsBetween(List<Cell> heavy) {
    List<Run> runs = new ArrayList<>();
    long start = 0;
    for (int i = 0; i <= heavy.size(); i++) {
      long end = i < heavy.size() ? heavy.get(i).start() : values.weight();
      if (start < end) {
        runs.add(new Run(start, end));
      }
      start = i < heavy.size() ? heavy.get(i).end() : end;
    }
    return runs;
  }

  /** Gives each heavy value a bin and cuts each run at even ranks. Ties may cost some bins. */
  private Starts evenRanks(Heavy heavy, List<Run> runs) {
    share(runs, heavy.lightBins);
    Starts bins = new Starts(maxBins, values.weight());
    int placed = 0;
    for (Run run : runs) {
      for (; placed < heavy.cells.size() && heavy.cells.get(placed).start() < run.start; placed++) {
        bins.add(heavy.cells.get(placed));
      }
      cut(run, bins);
    }
    heavy.cells.subList(placed, heavy.cells.size()).forEach(bins::add);
    return bins;
  }

  private void cut(Run run, Starts bins) {
    long previous = run.start;
    bins.add(values.at(previous));
    Ranks rank = new Ranks(run.start, run.weight(), run.bins);
    for (int k = 1; k < run.bins; k++) {
      rank.next();
      values.seek(rank.floor);
      long start = values.start();
      long end = values.end();
      long cut = !values.single() ? rank.floor : rank.isPastMiddle(start, end) ? end : start;
      if (previous < cut && cut < run.end) {
        if (cut == end) {
          values.seek(cut);
        }
        bins.add(values.start(), values.end(), values.single(), values.key());
        previous = cut;
      }
    }
  }

  /** Gives each bin after a run's first to the run with the most weight per bin, or the earlier. */
  private static void share(List<Run> runs, int bins) {
    if (runs.size() == 1) {
      runs.getFirst().bins = bins;
      return;
    }
    PriorityQueue<Run> fullest =
        new PriorityQueue<>(
            (a, b) -> {
              int order = compareProducts(b.weight(), a.bins, a.weight(), b.bins);
              return order != 0 ? order : Long.compare(a.start, b.start);
            });
    // Each run is sure of its whole share of the further bins, which leaves few to give singly.
    long total = runs.stream().mapToLong(Run::weight).sum();
    int given = 0;
    for (Run run : runs) {
      run.bins = Math.max(1, (int) ((double) run.weight() / total * (bins - runs.size())) - 1);
      given += run.bins;
    }
    fullest.addAll(runs);
    for (; given < bins; given++) {
      Run run = fullest.remove();
      run.bins++;
      fullest.add(run);
    }
  }

  /**
   * Returns the first value of each atom. The heavy values are atoms, so are the values at {@link
   * #SLACK} even ranks per light bin, and so is each stretch in between.
   */
  private List<Cell> atoms(Heavy heavy, List<Run> runs) {
    List<Cell> atoms = new ArrayList<>(heavy.cells);
    Ranks rank = new Ranks(0, heavy.lightWeight, heavy.lightBins * SLACK);
    long lightBefore = 0;
    for (Run run : runs) {
      Cell last = values.at(run.start);
      atoms.add(last);
      for (; rank.floor < lightBefore + run.weight(); rank.next()) {
        Cell cell = values.at(run.start + rank.floor - lightBefore);
        if (cell.start() > last.start()) {
          last = cell;
          atoms.add(last);
        }
        if (cell.single() && cell.end() > last.start() && cell.end() < run.end) {
          last = values.at(cell.end());
          atoms.add(last);
        }
      }
      lightBefore += run.weight();
    }
    return inOrder(atoms);
  }

  private static List<Cell> inOrder(List<Cell> cells) {
    cells.sort((a, b) -> Long.compare(a.start(), b.start()));
    return cells;
  }

  /** Compares a * b with c * d, for numbers that are not negative. */
  private static int compareProducts(long a, long b, long c, long d) {
    int high = Long.compare(Math.multiplyHigh(a, b), Math.multiplyHigh(c, d));
    return high != 0 ? high : Long.compareUnsigned(a * b, c * d);
  }

  /** Steps through the exact fractions {@code start + k * weight / parts}. */
  private static final class Ranks {
    private final long parts;
    private final long wholeStep;
    private final long restStep;
    private long rest;
    long floor;

    Ranks(long start, long weight, int parts) {
      this.parts = parts;
      wholeStep = weight / parts;
      restStep = weight % parts;
      floor = start;
    }

    void next() {
      floor += wholeStep;
      rest += restStep;
      if (rest >= parts) {
        rest -= parts;
        floor++;
      }
    }

    boolean isPastMiddle(long start, long end) {
      long twiceRoundedUp = 2 * floor + (rest > 0 ? 1 : 0) + (2 * rest > parts ? 1 : 0);
      return twiceRoundedUp > start + end;
    }
  }
}
