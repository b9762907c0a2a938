package io.ghist.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.format.CutsFile;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.spark.ml.Pipeline;
import org.apache.spark.ml.PipelineModel;
import org.apache.spark.ml.PipelineStage;
import org.apache.spark.ml.classification.DecisionTreeClassifier;
import org.apache.spark.ml.feature.OneHotEncoder;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("spark")
class PipelineTest {
  private final SparkSession spark = Sessions.local();
  private final Dataset<Row> data =
      spark
          .range(0, 400, 1, 2)
          .selectExpr(
              "exp(id % 100 / 9) as x",
              "concat('c', id % 3) as kind", "double(id % 100 >= 50 and id % 3 = 1) as label");

  @TempDir Path folder;

  @Test
  void aPipelineLearnsFromTheBinsAndIsSavedAndLoaded() throws IOException {
    PipelineStage[] stages = {
      new GHistDiscretizer()
          .setInputCols(new String[] {"x", "kind"})
          .setOutputCol("features")
          .setMaxBins(4),
      new DecisionTreeClassifier().setMaxDepth(2)
    };
    new Pipeline().setStages(stages).save(folder + "/pipeline");
    PipelineModel fitted = Pipeline.load(folder + "/pipeline").fit(data);
    fitted.save(folder + "/model");
    PipelineModel loaded = PipelineModel.load(folder + "/model");

    GHistModel model = (GHistModel) loaded.stages()[0];
    assertThat(model.uid()).isEqualTo(stages[0].uid());
    assertThat(model.cuts()).isEqualTo(((GHistModel) fitted.stages()[0]).cuts());
    assertThat(model.cuts().feature(0).bins()).isEqualTo(4);
    assertThat(loaded.transform(data).filter("prediction = label").count()).isEqualTo(400);
  }

  @Test
  void anEncoderTakesTheNumberOfBinsFromTheColumn() {
    PipelineStage[] stages = {
      new GHistDiscretizer().setInputCol("x").setOutputCol("bin").setMaxBins(5),
      new OneHotEncoder().setInputCol("bin").setOutputCol("hot")
    };
    Row first = new Pipeline().setStages(stages).fit(data).transform(data).select("hot").first();
    assertThat(first.toString()).isEqualTo("[(5,[0],[1.0])]");
  }

  @Test
  void aModelKeepsItsParametersAndItsCutsAreAFileForTheCommand() throws IOException {
    GHistDiscretizer stage =
        new GHistDiscretizer().setInputCol("x").setOutputCol("bin").setMissing(1);
    GHistModel model = stage.fit(data, new ParamMap().put(stage.maxBins().w(3))).setBits(16);
    String path = folder + "/model";
    model.copy(new ParamMap().put(model.handleInvalid().w("nan"))).save(path);
    GHistModel loaded = GHistModel.load(path);

    assertThat(loaded.getOrDefault(loaded.bits())).isEqualTo(16);
    assertThat(loaded.cuts().feature(0).bins()).isEqualTo(3);
    assertThat(loaded.transform(data).first().getDouble(3)).isNaN();
    assertThat(CutsFile.read(Path.of(path, "cuts.json"))).isEqualTo(model.cuts());
    assertThatThrownBy(() -> model.save(path)).hasMessageContaining("already exists");
    model.write().overwrite().save(path);
    assertThat(GHistModel.load(path).transform(data).first().getDouble(3)).isEqualTo(3);
  }
}
