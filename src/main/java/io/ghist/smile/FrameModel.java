package io.ghist.smile;

import io.ghist.GHist;
import io.ghist.boost.BoostedModel;
import io.ghist.boost.Booster;
import io.ghist.boost.ModelFile;
import io.ghist.boost.Predictions;
import io.ghist.index.GHistIndexMatrix;
import java.io.Serial;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;
import smile.data.DataFrame;
import smile.data.Tuple;
import smile.data.formula.Formula;
import smile.data.type.StructType;

/** Boosted trees and the formula that feeds them: what classification and regression share. */
final class FrameModel implements Serializable {
  @Serial private static final long serialVersionUID = 1;

  private record Saved(Formula formula, StructType trainedOn, byte[] model)
      implements Serializable {
    @Serial
    private Object readResolve() {
      BoostedModel read = InMemory.read(model, ModelFile::read);
      return new FrameModel(formula, trainedOn, read, GHist.builder().build());
    }
  }

  private final transient Formula formula;
  private final transient StructType trainedOn;
  private final transient BoostedModel model;
  private final transient FrameBinner binner;

  private FrameModel(Formula formula, StructType trainedOn, BoostedModel model, GHist ghist) {
    this.formula = formula;
    this.trainedOn = trainedOn;
    this.model = model;
    binner =
        new FrameBinner(ghist, model.cuts(), Formulas.derived(formula, trainedOn, model.cuts()));
  }

  static FrameModel fit(
      Formula formula,
      DataFrame frame,
      @Nullable DataFrame validation,
      GHist ghist,
      Booster booster) {
    StructType schema = Fields.schema(frame);
    String response = Formulas.response(formula, schema).field().name();
    Formula expanded = formula.expand(schema);
    try (GHistIndexMatrix index = ghist.index(SmileTables.of(expanded, frame))) {
      String label = index.label().orElseThrow().name();
      if (!label.equals(response)) {
        throw new IllegalArgumentException(
            "the formula predicts '%s', but the settings name '%s' as the label; leave that out"
                .formatted(response, label));
      }
      if (validation == null) {
        return new FrameModel(expanded, schema, booster.train(index), ghist);
      }
      try (GHistIndexMatrix held =
          ghist.index(SmileTables.of(expanded, validation), index.cuts())) {
        return new FrameModel(expanded, schema, booster.train(index, held), ghist);
      }
    }
  }

  Formula formula() {
    return formula;
  }

  StructType schema() {
    return binner.features(trainedOn);
  }

  BoostedModel boosted() {
    return model;
  }

  Predictions predict(Tuple tuple) {
    return model.predictBins(binner.bins(tuple));
  }

  Predictions predict(DataFrame frame) {
    try (GHistIndexMatrix index = binner.index(frame)) {
      return model.predict(index);
    }
  }

  @Serial
  private Object writeReplace() {
    byte[] json = InMemory.write(model, ModelFile::write);
    return new Saved(formula, trainedOn, json);
  }
}
