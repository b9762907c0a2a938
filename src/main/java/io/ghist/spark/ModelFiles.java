package io.ghist.spark;

import io.ghist.format.CutsFile;
import io.ghist.support.GHistException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.ml.util.DefaultParamsReader;
import org.apache.spark.ml.util.DefaultParamsWriter;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.ml.util.MLWriter;
import org.apache.spark.sql.SparkSession;
import scala.Option;

/** A saved model: Spark's usual metadata, and beside it the cuts as the command reads them. */
final class ModelFiles {
  private static final String CUTS = "cuts.json";

  private ModelFiles() {}

  private static FileSystem fileSystem(Path file, SparkSession spark) throws IOException {
    return file.getFileSystem(spark.sessionState().newHadoopConf());
  }

  static final class Writer extends MLWriter {
    private final GHistModel model;

    Writer(GHistModel model) {
      this.model = model;
    }

    @Override
    public void saveImpl(String folder) {
      DefaultParamsWriter.saveMetadata(model, folder, sparkSession());
      Path file = new Path(folder, CUTS);
      try (OutputStream out = fileSystem(file, sparkSession()).create(file, false)) {
        CutsFile.write(model.cuts(), out);
      } catch (IOException e) {
        throw new GHistException("cannot write " + file + ": " + e.getMessage(), e);
      }
    }
  }

  static final class Reader extends MLReader<GHistModel> {
    @Override
    public GHistModel load(String folder) {
      DefaultParamsReader.Metadata metadata =
          DefaultParamsReader.loadMetadata(folder, sparkSession(), GHistModel.class.getName());
      Path file = new Path(folder, CUTS);
      try (InputStream in = fileSystem(file, sparkSession()).open(file)) {
        GHistModel model = new GHistModel(metadata.uid(), CutsFile.read(in, file.toString()));
        metadata.getAndSetParams(model, Option.empty());
        return model;
      } catch (IOException e) {
        throw new GHistException("cannot read " + file + ": " + e.getMessage(), e);
      }
    }
  }
}
