package io.ghist.testing;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * The rule of docs/cuts.md on a fully sorted column, written for plainness. It numbers the distinct
 * values from 0, and a set of bins is the set of their first values.
 */
public final class ReferenceRule {
  private final long[] before;
  private final int count;
  private final int maxBins;
  private final NavigableSet<Integer> heavy = new TreeSet<>();
  private final List<int[]> runs = new ArrayList<>();
  private long lightWeight;
  private int lightBins;

  /** Takes the weight of each distinct value, in the order of the values. */
  public ReferenceRule(long[] weights, int maxBins) {
    this.maxBins = maxBins;
    count = weights.length;
    before = new long[count + 1];
    for (int i = 0; i < count; i++) {
      before[i + 1] = before[i] + weights[i];
    }
  }

  public NavigableSet<Integer> bins() {
    NavigableSet<Integer> all = new TreeSet<>();
    if (count <= maxBins) {
      for (int i = 0; i < count; i++) {
        all.add(i);
      }
      return all;
    }
    findHeavyAndRuns();
    NavigableSet<Integer> even = runs.size() <= lightBins ? evenRanks() : new TreeSet<>();
    boolean full = even.size() == maxBins;
    if (full && times(largestMixed(even), 4L * lightBins).compareTo(times(lightWeight, 5)) <= 0) {
      return even;
    }
    List<Integer> atoms = atoms();
    long capacity = leastCapacity(atoms);
    return full && largestMixed(even) <= capacity
        ? even
        : halveHeaviest(pack(atoms, capacity), atoms);
  }

  /** Returns the weight of the heaviest bin that holds several values. */
  public long largestMixed(NavigableSet<Integer> bins) {
    long largest = 0;
    for (int first : bins) {
      if (end(bins, first) - first > 1) {
        largest = Math.max(largest, weight(first, end(bins, first)));
      }
    }
    return largest;
  }

  /** Returns the least that {@link #largestMixed} can be for any bins. */
  public long optimum() {
    return leastCapacity(java.util.stream.IntStream.range(0, count).boxed().toList());
  }

  private void findHeavyAndRuns() {
    lightWeight = before[count];
    lightBins = maxBins;
    for (int found = -1; found < heavy.size(); ) {
      found = heavy.size();
      for (int i = 0; i < count; i++) {
        if (weight(i, i + 1) > lightWeight / lightBins && heavy.add(i)) {
          lightWeight -= weight(i, i + 1);
          lightBins--;
        }
      }
    }
    for (int from = 0; from < count; from++) {
      int to = heavy.ceiling(from) == null ? count : heavy.ceiling(from);
      if (from < to) {
        runs.add(new int[] {from, to});
      }
      from = to;
    }
  }

  private NavigableSet<Integer> evenRanks() {
    int[] shares = new int[runs.size()];
    Arrays.fill(shares, 1);
    for (int given = runs.size(); given < lightBins; given++) {
      int fullest = 0;
      for (int r = 1; r < shares.length; r++) {
        BigInteger theirs = times(weight(runs.get(r)[0], runs.get(r)[1]), shares[fullest]);
        if (theirs.compareTo(times(weight(runs.get(fullest)[0], runs.get(fullest)[1]), shares[r]))
            > 0) {
          fullest = r;
        }
      }
      shares[fullest]++;
    }
    NavigableSet<Integer> bins = new TreeSet<>(heavy);
    for (int r = 0; r < shares.length; r++) {
      int from = runs.get(r)[0];
      int to = runs.get(r)[1];
      for (int k = 0; k < shares[r]; k++) {
        BigInteger scaledRank = times(weight(from, to), k);
        int at =
            valueAt(
                before[from] + scaledRank.divide(BigInteger.valueOf(shares[r])).longValueExact());
        BigInteger scaledMiddle = times(weight(from, at) + weight(from, at + 1), shares[r]);
        int cut = scaledRank.shiftLeft(1).compareTo(scaledMiddle) > 0 ? at + 1 : at;
        if (cut < to) {
          bins.add(cut);
        }
      }
    }
    return bins;
  }

  private List<Integer> atoms() {
    NavigableSet<Integer> atoms = new TreeSet<>(List.of(0));
    NavigableSet<Integer> alone = new TreeSet<>(heavy);
    int run = 0;
    long skipped = 0;
    for (long k = 0; k < 4L * lightBins; k++) {
      long rank = times(lightWeight, k).divide(BigInteger.valueOf(4L * lightBins)).longValueExact();
      while (rank - skipped >= weight(runs.get(run)[0], runs.get(run)[1])) {
        skipped += weight(runs.get(run)[0], runs.get(run)[1]);
        run++;
      }
      alone.add(valueAt(before[runs.get(run)[0]] + rank - skipped));
    }
    alone.forEach(value -> atoms.addAll(List.of(value, value + 1)));
    return new ArrayList<>(atoms.headSet(count));
  }

  private long leastCapacity(List<Integer> atoms) {
    long low = 0;
    long high = before[count];
    while (low < high) {
      long middle = (low + high) / 2;
      if (pack(atoms, middle).size() <= maxBins) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  private NavigableSet<Integer> pack(List<Integer> atoms, long capacity) {
    NavigableSet<Integer> bins = new TreeSet<>(List.of(0));
    int first = 0;
    for (int i = 1; i < atoms.size() && bins.size() <= maxBins; i++) {
      if (weight(first, i + 1 < atoms.size() ? atoms.get(i + 1) : count) > capacity) {
        first = atoms.get(i);
        bins.add(first);
      }
    }
    return bins;
  }

  private NavigableSet<Integer> halveHeaviest(NavigableSet<Integer> bins, List<Integer> atoms) {
    NavigableSet<Integer> unused = new TreeSet<>(atoms);
    unused.removeAll(bins);
    while (bins.size() < maxBins) {
      int first =
          bins.stream()
              .filter(bin -> !unused.subSet(bin, end(bins, bin)).isEmpty())
              .min(
                  Comparator.comparingLong((Integer bin) -> -weight(bin, end(bins, bin)))
                      .thenComparing(bin -> bin))
              .orElseThrow();
      int end = end(bins, first);
      Integer cut =
          unused.subSet(first, end).stream()
              .min(
                  Comparator.comparingLong(
                          (Integer at) -> Math.abs(weight(first, at) - weight(at, end)))
                      .thenComparing(at -> at))
              .orElseThrow();
      bins.add(cut);
      unused.remove(cut);
    }
    return bins;
  }

  private int end(NavigableSet<Integer> bins, int first) {
    return bins.higher(first) == null ? count : bins.higher(first);
  }

  private int valueAt(long rank) {
    int found = Arrays.binarySearch(before, rank);
    return found >= 0 ? found : -found - 2;
  }

  private long weight(int from, int to) {
    return before[to] - before[from];
  }

  private static BigInteger times(long a, long b) {
    return BigInteger.valueOf(a).multiply(BigInteger.valueOf(b));
  }
}
