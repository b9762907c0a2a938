package io.ghist.format;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.ghist.index.BinnedIndex;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HistogramCuts;
import io.ghist.index.Trainer;
import io.ghist.support.GHistException;
import io.ghist.support.Internal;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * Saves and loads cuts: as JSON with numbers that read back exactly, or as another {@link
 * Trainer}'s file.
 */
public final class CutsFile {
  private CutsFile() {}

  /** Saves cuts. If that fails, a file already at the path stays whole. */
  public static void write(HistogramCuts cuts, Path path) {
    AtomicFile.write(path, out -> IndexJson.writeCuts(cuts, null, Channels.newOutputStream(out)));
  }

  /** Saves an index's cuts together with its hit counts. */
  public static void write(BinnedIndex index, Path path) {
    AtomicFile.write(
        path, out -> IndexJson.writeCuts(index.cuts(), index, Channels.newOutputStream(out)));
  }

  /**
   * Saves an index's cuts for another trainer, with the features numbered in the index's order.
   *
   * @return warnings of what that file cannot express, such as cuts that collide in float32
   */
  public static List<String> write(BinnedIndex index, Trainer trainer, Path path) {
    return write(index.cuts(), hasMissing(index), trainer, path);
  }

  /** As {@link #write(BinnedIndex, Trainer, Path)}, allowing for missing cells in any feature. */
  public static List<String> write(HistogramCuts cuts, Trainer trainer, Path path) {
    return write(cuts, _ -> true, trainer, path);
  }

  /** As {@link #write(BinnedIndex, Trainer, Path)}, to a stream. */
  @Internal
  public static List<String> write(BinnedIndex index, Trainer trainer, OutputStream out)
      throws IOException {
    TrainerExport.write(index.cuts(), hasMissing(index), trainer, out);
    return TrainerExport.warnings(index.cuts(), trainer);
  }

  private static List<String> write(
      HistogramCuts cuts, IntPredicate hasMissing, Trainer trainer, Path path) {
    AtomicFile.write(
        path, out -> TrainerExport.write(cuts, hasMissing, trainer, Channels.newOutputStream(out)));
    return TrainerExport.warnings(cuts, trainer);
  }

  /** Writes the JSON of cuts to a stream. */
  @Internal
  public static void write(HistogramCuts cuts, OutputStream out) throws IOException {
    IndexJson.writeCuts(cuts, null, out);
  }

  /** Reads the JSON of cuts from a stream that messages call {@code source}. */
  @Internal
  public static HistogramCuts read(InputStream in, String source) throws IOException {
    return CutsParser.parse(in, source);
  }

  /**
   * Loads the cuts of a saved index, of ghist's JSON or of a {@link Trainer}'s file, told apart by
   * content. A trainer's cuts have features named "0", "1" and so on. They apply to a table's
   * feature columns by position, and the index that results has the columns' own names.
   */
  public static HistogramCuts read(Path path) {
    if (Files.isDirectory(path)) {
      return ofIndex(path);
    }
    try (PushbackInputStream in =
        new PushbackInputStream(Files.newInputStream(path), IpcReader.MAGIC.length)) {
      byte[] start = in.readNBytes(IpcReader.MAGIC.length);
      if (!Arrays.equals(start, IpcReader.MAGIC)) {
        in.unread(start);
        return new String(start, US_ASCII).matches("(?s)\\s*\\d.*")
            ? CatboostBorders.read(in, path.toString())
            : CutsParser.parse(in, path.toString());
      }
    } catch (IOException e) {
      throw GHistException.cannot("read", path, e);
    }
    return ofIndex(path);
  }

  private static IntPredicate hasMissing(BinnedIndex index) {
    return feature -> index.missingCount(feature) > 0;
  }

  private static HistogramCuts ofIndex(Path path) {
    try (GHistIndexMatrix index = IndexFile.read(path)) {
      return index.cuts();
    }
  }
}
