package io.ghist.bench;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

import io.ghist.GHist;
import io.ghist.boost.BoostedModel;
import io.ghist.boost.Objective;
import io.ghist.boost.Predictions;
import io.ghist.data.Categories;
import io.ghist.data.Column;
import io.ghist.data.HostColumn;
import io.ghist.data.Table;
import io.ghist.index.GHistIndexMatrix;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Trains ghist and XGBoost on the same folds of one table, and scores the rows held out. */
final class QualityComparison {
  static final int FOLDS = 5;

  private static final String LABEL = "label";

  private final List<HostColumn> features;
  private final List<QualityMetric> metrics;
  private final int trees;

  /** Each row's number, or the position of its class. */
  private final double[] labels;

  private final int[] foldOfRow;

  /** The number of classes, or 1 for a regression, which is what a score in RMSE means. */
  private final int outputs;

  QualityComparison(
      List<HostColumn> features, HostColumn label, List<QualityMetric> metrics, int trees) {
    this.features = features;
    this.metrics = metrics;
    this.trees = trees;
    labels = new double[Math.toIntExact(label.rows())];
    label.readDoubles(0, labels.length, labels);
    if (metrics.contains(QualityMetric.RMSE)) {
      outputs = 1;
    } else {
      double[] classes = Arrays.stream(labels).distinct().sorted().toArray();
      Arrays.setAll(labels, row -> Arrays.binarySearch(classes, labels[row]));
      outputs = classes.length;
    }
    List<Integer> folds = new ArrayList<>(rows().mapToObj(row -> row % FOLDS).toList());
    Collections.shuffle(folds, new Random(0));
    foldOfRow = folds.stream().mapToInt(Integer::intValue).toArray();
  }

  /** Holds out each of the first so many folds in turn, and prints a line for each metric. */
  void print(String name, int folds) {
    List<Column> columns = new ArrayList<>(features);
    columns.add(Column.of("fold", foldOfRow));
    columns.add(Column.of(LABEL, labels));
    List<double[][]> theirs = Peers.withFiles(Table.of(columns), folder -> xgboost(folder, folds));
    List<double[][]> ours = IntStream.range(0, folds).mapToObj(this::ghist).toList();
    for (QualityMetric metric : metrics) {
      double our = mean(metric, ours);
      double their = mean(metric, theirs);
      System.out.printf(
          "%-12s %-12s %11.4f %11.4f %+10.4f  %s%n",
          name,
          metric.title,
          our,
          their,
          our - their,
          metric.keepsUp(our, their) ? "ok" : "BEHIND");
    }
  }

  static void printHeading() {
    System.out.printf("%-25s %11s %11s %10s%n", "", "ghist", "XGBoost", "difference");
  }

  private double mean(QualityMetric metric, List<double[][]> predicted) {
    return IntStream.range(0, predicted.size())
        .mapToDouble(fold -> metric.score(labelsOf(heldOut(fold)), predicted.get(fold)))
        .average()
        .orElseThrow();
  }

  private double[][] ghist(int fold) {
    GHist ghist = TrainingRuns.ghist().label(LABEL).build();
    Objective objective = outputs == 1 ? Objective.REGRESSION : Objective.CLASSIFICATION;
    try (GHistIndexMatrix train =
            ghist.index(select(rows().filter(row -> foldOfRow[row] != fold).toArray()));
        GHistIndexMatrix test = ghist.index(select(heldOut(fold)), train.cuts())) {
      BoostedModel model = TrainingRuns.booster(trees).objective(objective).build().train(train);
      Predictions predictions = model.predict(test);
      double[][] values = new double[predictions.rows()][outputs];
      for (int row = 0; row < values.length; row++) {
        for (int output = 0; output < outputs; output++) {
          values[row][output] =
              outputs == 1 ? predictions.value(row) : predictions.probability(row, output);
        }
      }
      return values;
    }
  }

  private List<double[][]> xgboost(Path folder, int folds) throws IOException {
    String types =
        features.stream()
            .map(column -> column.meaning() instanceof Categories ? "c" : "q")
            .collect(Collectors.joining());
    var _ =
        Peers.run(
            "train.py",
            List.of(
                "quality",
                folder.toString(),
                TrainingRuns.forXgboost(),
                "" + trees,
                "" + folds,
                "" + outputs,
                types));
    List<double[][]> byFold = new ArrayList<>();
    for (int fold = 0; fold < folds; fold++) {
      double[] flat =
          MemorySegment.ofArray(Files.readAllBytes(folder.resolve("fold" + fold + ".float64")))
              .toArray(JAVA_DOUBLE_UNALIGNED);
      byFold.add(
          IntStream.range(0, flat.length / outputs)
              .mapToObj(row -> Arrays.copyOfRange(flat, row * outputs, (row + 1) * outputs))
              .toArray(double[][]::new));
    }
    return byFold;
  }

  private Table select(int[] rows) {
    List<Column> columns = new ArrayList<>();
    for (HostColumn column : features) {
      IntStream each = Arrays.stream(rows);
      columns.add(
          column.meaning() instanceof Categories
              ? Column.of(column.name(), each.mapToObj(column::getText).toArray(String[]::new))
              : Column.of(column.name(), each.mapToDouble(column::getDouble).toArray()));
    }
    columns.add(Column.of(LABEL, labelsOf(rows)));
    return Table.of(columns);
  }

  private double[] labelsOf(int[] rows) {
    return Arrays.stream(rows).mapToDouble(row -> labels[row]).toArray();
  }

  private int[] heldOut(int fold) {
    return rows().filter(row -> foldOfRow[row] == fold).toArray();
  }

  private IntStream rows() {
    return IntStream.range(0, labels.length);
  }
}
