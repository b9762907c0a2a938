package io.ghist.format;

import com.fasterxml.jackson.core.JsonGenerator;
import io.ghist.data.Absent;
import io.ghist.data.ColumnType;
import io.ghist.data.ValueType;
import io.ghist.index.FeatureCuts;
import io.ghist.index.HistogramCuts;
import io.ghist.index.Trainer;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.ToLongFunction;

/** Puts cuts into a trainer's type, and tells what its file cannot express. */
final class TrainerExport {
  private TrainerExport() {}

  static void write(HistogramCuts cuts, IntPredicate hasMissing, Trainer trainer, OutputStream out)
      throws IOException {
    if (trainer == Trainer.CATBOOST) {
      CatboostBorders.write(cuts, hasMissing, out);
      return;
    }
    try (JsonGenerator json = IndexJson.indented(out)) {
      if (trainer == Trainer.XGBOOST) {
        XgboostCuts.write(cuts, json);
      } else {
        LightgbmBins.write(cuts, json);
      }
      json.writeRaw('\n');
    }
  }

  /**
   * Returns where each bin but the first starts for the trainer. A cut is a value of the data, so
   * it is rounded as the data will be, and its ties stay together. A float32 cut takes in the
   * float64s that round to it, as it does in ghist.
   */
  static double[] cuts(FeatureCuts feature, Trainer trainer) {
    if (feature.type() == ValueType.FLOAT32 && trainer.precision() == ValueType.FLOAT64) {
      return Arrays.stream(feature.keysFor(ColumnType.FLOAT64, feature.unit()))
          .mapToDouble(key -> ValueType.FLOAT64.value(key).doubleValue())
          .toArray();
    }
    return feature.values().stream().mapToDouble(trainer::round).toArray();
  }

  /** Returns where each bin but the last ends, for a trainer that tests {@code x <= bound}. */
  static double[] bounds(FeatureCuts feature, Trainer trainer) {
    ValueType type = trainer.precision();
    return Arrays.stream(cuts(feature, trainer))
        .filter(cut -> cut > Double.NEGATIVE_INFINITY)
        .map(cut -> type.value(type.key(cut) - 1).doubleValue())
        .toArray();
  }

  /**
   * Spells a bound. The trainers read no word for -inf, but they do read a number that overflows.
   */
  static String text(double bound) {
    return bound == Double.NEGATIVE_INFINITY ? "-1e999" : Double.toString(bound);
  }

  static List<String> warnings(HistogramCuts cuts, Trainer trainer) {
    List<String> warnings = new ArrayList<>();
    String inType = " in " + trainer + "'s " + trainer.precision();
    count(cuts, "cuts that collide" + inType, feature -> collisions(feature, trainer), warnings);
    count(
        cuts,
        "cuts that equal the integer below them" + inType + ", which thus moves up a bin",
        feature -> blurred(feature, trainer),
        warnings);
    count(
        cuts,
        "categorical features, which keep their numbers but whose categories the file cannot name",
        feature -> feature.isCategorical() ? 1 : 0,
        warnings);
    if (cuts.blanks().missing() != null) {
      warnings.add(
          "the file cannot say that %s is missing; give %s NaN in its place"
              .formatted(cuts.blanks().missing(), trainer));
    }
    boolean mayBeSparse = cuts.features().stream().allMatch(each -> each.name().matches("\\d+"));
    Absent theirs = trainer == Trainer.XGBOOST ? Absent.MISSING : Absent.ZERO;
    if (mayBeSparse && cuts.absent() != theirs) {
      warnings.add(
          "the cuts take an absent sparse entry as %s, and %s as %s; give it dense input"
              .formatted(cuts.absent(), trainer, theirs));
    }
    return warnings;
  }

  private static void count(
      HistogramCuts cuts, String what, ToLongFunction<FeatureCuts> counter, List<String> warnings) {
    List<FeatureCuts> affected =
        cuts.features().stream().filter(feature -> counter.applyAsLong(feature) > 0).toList();
    if (!affected.isEmpty()) {
      warnings.add(
          "%s: %d, first in '%s'"
              .formatted(
                  what, affected.stream().mapToLong(counter).sum(), affected.getFirst().name()));
    }
  }

  /** Counts the bins that no value of the trainer's type can reach. */
  private static long collisions(FeatureCuts feature, Trainer trainer) {
    long collisions = 0;
    double previous = Double.NEGATIVE_INFINITY;
    for (double cut : cuts(feature, trainer)) {
      collisions += cut == previous ? 1 : 0;
      previous = cut;
    }
    return collisions;
  }

  private static long blurred(FeatureCuts feature, Trainer trainer) {
    ValueType type = feature.type();
    return type.isFloat()
        ? 0
        : Arrays.stream(feature.keysFor(type.widest(), feature.unit()))
            .filter(key -> trainer.round(type.value(key - 1)) == trainer.round(type.value(key)))
            .count();
  }
}
