package io.ghist;

import io.ghist.data.KeyRange;
import io.ghist.data.Unit;
import io.ghist.data.ValueType;
import io.ghist.index.FeatureCuts;
import io.ghist.index.Trainer;
import java.util.Arrays;
import java.util.Optional;

/**
 * Restates a trainer's cuts so that ghist's comparison gives each value of a column the trainer's
 * bin. The two differ, since a trainer rounds integers to its own type, and LightGBM compares a
 * float32 as float64.
 */
final class TrainerRounding {
  private TrainerRounding() {}

  /** Returns cuts for a column of that type and unit, or nothing if ghist cannot hold them. */
  static Optional<FeatureCuts> restate(
      FeatureCuts theirs, Trainer trainer, ValueType column, Unit unit) {
    if (theirs.isCategorical() || column == ValueType.FLOAT64 || column == theirs.type()) {
      return Optional.of(theirs);
    }
    double[] cuts = theirs.toDoubles();
    double largest = trainer.round(column.value(column.widest().keys().high()));
    long[] wanted =
        Arrays.stream(cuts)
            .filter(cut -> cut <= largest)
            .mapToLong(cut -> firstReaching(cut, trainer, column))
            .toArray();
    boolean numbers = unit.kind() == Unit.Kind.NUMBER;
    if (numbers && divides(theirs, column, wanted)) {
      return Optional.of(theirs);
    }
    if (Arrays.stream(wanted).distinct().count() == cuts.length) {
      return Optional.of(new FeatureCuts(theirs.name(), column, unit, wanted));
    }
    FeatureCuts spread =
        new FeatureCuts(theirs.name(), ValueType.FLOAT64, Unit.NONE, spread(cuts, column, wanted));
    return numbers && divides(spread, column, wanted) ? Optional.of(spread) : Optional.empty();
  }

  private static boolean divides(FeatureCuts feature, ValueType column, long[] wanted) {
    return Arrays.equals(feature.keysFor(column.widest(), Unit.NONE), wanted);
  }

  /** Returns the least key of the column whose value the trainer takes for at least the cut. */
  private static long firstReaching(double cut, Trainer trainer, ValueType column) {
    KeyRange keys = column.widest().keys();
    long low = keys.low();
    long high = keys.high();
    while (low < high) {
      long middle = low + ((high - low) >>> 1);
      if (trainer.round(column.value(middle)) >= cut) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  /**
   * Cuts with no value of the column between them must keep their bin numbers, yet increase. So
   * they become neighbouring float64s, which the column's coarser type does not tell apart.
   */
  private static long[] spread(double[] cuts, ValueType column, long[] wanted) {
    long[] keys = new long[cuts.length];
    long next = Long.MAX_VALUE;
    for (int i = cuts.length - 1; i >= 0; i--) {
      double value = i < wanted.length ? column.value(wanted[i]).doubleValue() : cuts[i];
      next = Math.min(next - 1, ValueType.FLOAT64.key(value));
      keys[i] = next;
    }
    return keys;
  }
}
