package io.ghist.cli;

import io.ghist.boost.BoostedModel;
import io.ghist.boost.Objective;
import io.ghist.index.IndexInfo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Words what a training came to. */
final class ModelSummary {
  private static final int CLASSES_LISTED = 8;
  private static final int FEATURES_LISTED = 5;

  private ModelSummary() {}

  /** Returns lines for {@link Terminal#print}, given the validation loss of each round, if any. */
  static List<List<String>> of(BoostedModel model, IndexInfo data, List<Double> losses) {
    boolean regression = model.objective() == Objective.REGRESSION;
    List<List<String>> lines = new ArrayList<>();
    lines.add(Terminal.overview(data).getFirst());
    data.carried().forEach((role, name) -> lines.add(List.of(role, name)));
    lines.add(List.of("objective", model.objective().toString()));
    if (!regression) {
      lines.add(List.of("classes", classes(model.classes())));
    }
    String tried = losses.isEmpty() ? "" : ", the best of " + losses.size();
    lines.add(List.of("rounds", model.rounds() + tried));
    if (!losses.isEmpty()) {
      String loss = Terminal.format("%.6g", losses.get(model.rounds() - 1));
      lines.add(List.of("validation", (regression ? "RMSE " : "log loss ") + loss));
    }
    lines.add(List.of("importance", importance(model)));
    return lines;
  }

  private static String classes(List<String> classes) {
    int more = classes.size() - CLASSES_LISTED;
    return classes.stream().limit(CLASSES_LISTED).collect(Collectors.joining(", "))
        + (more > 0 ? " and " + more + " more" : "");
  }

  private static String importance(BoostedModel model) {
    double[] shares = model.importance();
    String listed =
        IntStream.range(0, shares.length)
            .filter(f -> shares[f] > 0)
            .boxed()
            .sorted(Comparator.comparingDouble(f -> -shares[f]))
            .limit(FEATURES_LISTED)
            .map(
                f ->
                    Terminal.format("%s (%.1f%%)", model.cuts().feature(f).name(), 100 * shares[f]))
            .collect(Collectors.joining(", "));
    return listed.isEmpty() ? "none: no tree has a split, so all rows get one prediction" : listed;
  }
}
