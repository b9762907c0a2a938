package io.ghist.bench;

import io.ghist.GHist;
import io.ghist.index.BinnedIndex;
import io.ghist.support.Phase;
import io.ghist.support.ProgressListener;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Times whole builds, allocation included, and the phases within them. */
final class Stopwatch implements ProgressListener {
  /** One build's milliseconds. What comes before the first phase is in the total only. */
  record Lap(double total, Map<Phase, Double> phases) {}

  private static final int MIN_RUNS = 3;

  private Map<Phase, Double> phases = new EnumMap<>(Phase.class);
  private Phase current;
  private long since;

  /** Returns the median build of the last quarter of some time, the rest being for warming up. */
  static Lap median(GHist.Builder builder, Function<GHist, BinnedIndex> build, double seconds) {
    Stopwatch watch = new Stopwatch();
    GHist ghist = builder.listener(watch).build();
    var _ = watch.laps(ghist, build, 750 * seconds);
    List<Lap> laps = watch.laps(ghist, build, 250 * seconds);
    laps.sort(Comparator.comparingDouble(Lap::total));
    return laps.get(laps.size() / 2);
  }

  @Override
  public void progress(Phase phase, double fraction) {
    if (phase != current) {
      enter(phase);
    }
  }

  private List<Lap> laps(GHist ghist, Function<GHist, BinnedIndex> build, double millis) {
    List<Lap> laps = new ArrayList<>();
    for (double spent = 0;
        spent < millis || laps.size() < MIN_RUNS;
        spent += laps.getLast().total) {
      laps.add(lap(ghist, build));
    }
    return laps;
  }

  private Lap lap(GHist ghist, Function<GHist, BinnedIndex> build) {
    phases = new EnumMap<>(Phase.class);
    long start = System.nanoTime();
    try (BinnedIndex _ = build.apply(ghist)) {
      enter(null);
      return new Lap((since - start) / 1e6, phases);
    }
  }

  private void enter(Phase next) {
    long now = System.nanoTime();
    if (current != null) {
      phases.merge(current, (now - since) / 1e6, Double::sum);
    }
    current = next;
    since = now;
  }
}
