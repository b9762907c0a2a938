package io.ghist.boost;

import io.ghist.format.AtomicFile;
import io.ghist.support.GHistException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Saves a model as JSON, and loads it. The file is that of the model's cuts with one more field,
 * which docs/training.md describes. Equal models give equal bytes, and numbers read back exactly.
 */
public final class ModelFile {
  static final int VERSION = 1;

  private ModelFile() {}

  /** Saves a model. If that fails, a file already at the path stays whole. */
  public static void write(BoostedModel model, Path path) {
    AtomicFile.write(path, out -> write(model, Channels.newOutputStream(out)));
  }

  /** Writes the bytes of a model's file, and leaves the stream open. */
  public static void write(BoostedModel model, OutputStream out) throws IOException {
    ModelWriter.write(model, out);
  }

  /**
   * Loads a model.
   *
   * @throws GHistException if the file is unreadable, no model, damaged or of a newer version
   */
  public static BoostedModel read(Path path) {
    try (InputStream in = Files.newInputStream(path)) {
      return read(in, path.toString());
    } catch (IOException e) {
      throw GHistException.cannot("read", path, e);
    }
  }

  /** As {@link #read(Path)}, to the end of a stream that messages call {@code source}. */
  public static BoostedModel read(InputStream in, String source) throws IOException {
    return ModelParser.parse(in, source);
  }
}
