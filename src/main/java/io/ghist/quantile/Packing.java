package io.ghist.quantile;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.PriorityQueue;

/** Packs consecutive atoms into bins so that the heaviest bin of several atoms is lightest. */
final class Packing {
  /** The atoms from {@code from} up to {@code to}. */
  private record Bin(int from, int to) {}

  private final List<Cell> atoms;
  private final long[] starts;
  private final int maxBins;
  private final long capacity;

  /** Takes the first value of each atom, in order, and the weight of all atoms. */
  Packing(List<Cell> atoms, long weight, int maxBins) {
    this.atoms = atoms;
    this.maxBins = maxBins;
    starts = new long[atoms.size() + 1];
    for (int i = 0; i < atoms.size(); i++) {
      starts[i] = atoms.get(i).start();
    }
    starts[atoms.size()] = weight;
    capacity = leastCapacity();
  }

  /** Returns the weight of the heaviest bin of several atoms. */
  long capacity() {
    return capacity;
  }

  /** Fills bins greedily, spends those left on halving the heaviest, and returns their starts. */
  List<Cell> bins() {
    BitSet first = new BitSet();
    PriorityQueue<Bin> heaviest =
        new PriorityQueue<>(
            (a, b) ->
                weight(a) != weight(b) ? Long.compare(weight(b), weight(a)) : a.from - b.from);
    for (int from = 0; from < atoms.size(); from = fill(from, capacity)) {
      open(new Bin(from, fill(from, capacity)), first, heaviest);
    }
    for (int count = first.cardinality(); count < maxBins && !heaviest.isEmpty(); count++) {
      Bin bin = heaviest.remove();
      int middle = middle(bin);
      open(new Bin(bin.from, middle), first, heaviest);
      open(new Bin(middle, bin.to), first, heaviest);
    }
    return first.stream().mapToObj(atoms::get).toList();
  }

  private static void open(Bin bin, BitSet first, PriorityQueue<Bin> divisible) {
    first.set(bin.from);
    if (bin.to - bin.from > 1) {
      divisible.add(bin);
    }
  }

  /** Bisects, moving each bound on to the nearest weight at which the packing changes. */
  private long leastCapacity() {
    long low = 0;
    long high = starts[atoms.size()];
    while (low < high) {
      long trial = (low + high) >>> 1;
      long heaviest = 0;
      long leastOverflow = high;
      int bins = 0;
      for (int from = 0; from < atoms.size(); bins++) {
        int to = fill(from, trial);
        if (to - from > 1) {
          heaviest = Math.max(heaviest, starts[to] - starts[from]);
        }
        if (to < atoms.size()) {
          leastOverflow = Math.min(leastOverflow, starts[to + 1] - starts[from]);
        }
        from = to;
      }
      if (bins <= maxBins) {
        high = heaviest;
      } else {
        low = leastOverflow;
      }
    }
    return high;
  }

  /** Returns the atom after a bin that starts at {@code from} and takes all that fit, or one. */
  private int fill(int from, long limit) {
    int to = from + 1;
    while (to < atoms.size() && starts[to + 1] - starts[from] <= limit) {
      to++;
    }
    return to;
  }

  /** Returns the inner atom that starts nearest to the bin's middle, or the lower of two. */
  private int middle(Bin bin) {
    long twice = starts[bin.from] + starts[bin.to];
    int found = Arrays.binarySearch(starts, bin.from, bin.to, twice / 2);
    int below = found >= 0 ? found : -found - 2;
    int nearest = starts[below] + starts[below + 1] < twice ? below + 1 : below;
    return Math.clamp(nearest, bin.from + 1, bin.to - 1);
  }

  private long weight(Bin bin) {
    return starts[bin.to] - starts[bin.from];
  }
}
