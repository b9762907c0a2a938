package io.ghist;

import io.ghist.data.Categories;
import io.ghist.data.Meaning;
import io.ghist.data.Unit;
import io.ghist.index.Blanks;
import io.ghist.index.FeatureCuts;
import io.ghist.index.HistogramCuts;
import io.ghist.support.GHistException;
import java.util.function.BooleanSupplier;

/** Checks that saved cuts suit the settings and the columns that they meet. */
final class SavedCuts {
  private SavedCuts() {}

  /** Returns the cuts' own settings, which the caller may repeat but not contradict. */
  static Blanks blanks(HistogramCuts cuts, Options options) {
    Blanks own = cuts.blanks();
    String asked = options.blanks().missing();
    Number number = options.blanks().number();
    if (asked != null
        && !asked.equals(own.missing())
        && (number == null || !number.equals(own.number()))) {
      throw contradiction(
          own.missing() == null ? "no missing value" : "the missing value " + own.missing(),
          "with " + asked);
    }
    if (options.absent() != null && options.absent() != own.absent()) {
      throw contradiction("absent entries as " + own.absent(), "as " + options.absent());
    }
    for (String name : options.categorical()) {
      if (cuts.indexOf(name) >= 0 && !cuts.feature(cuts.indexOf(name)).isCategorical()) {
        throw contradiction("column '" + name + "' as numbers", "as categories");
      }
    }
    return own;
  }

  /** Throws if the column holds texts or times where its feature has none, or the other way. */
  static void checkKind(
      FeatureCuts feature, Meaning meaning, BooleanSupplier isEmpty, String source) {
    boolean suits =
        feature.isCategorical()
            || (meaning instanceof Unit unit && unit.kind() == feature.unit().kind());
    if (!suits && !isEmpty.getAsBoolean()) {
      throw new GHistException(
          "%s has %s in column '%s', but the saved cuts are for %s; convert the column"
              .formatted(source, describe(meaning), feature.name(), describe(feature.unit())));
    }
  }

  private static String describe(Meaning meaning) {
    return meaning instanceof Categories
        ? "categories"
        : meaning == Unit.NONE ? "numbers" : meaning + " values";
  }

  private static GHistException contradiction(String own, String asked) {
    return new GHistException(
        "the saved cuts were made with " + own + ", not " + asked + "; leave the setting out");
  }
}
