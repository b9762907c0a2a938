package io.ghist.format;

import io.ghist.index.BinnedIndex;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HistogramCuts;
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

/** Saves cuts as JSON, with numbers that read back exactly, and loads them. */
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

  /** Loads the cuts of a JSON file or of a saved index. */
  public static HistogramCuts read(Path path) {
    if (Files.isDirectory(path)) {
      return ofIndex(path);
    }
    try (PushbackInputStream in =
        new PushbackInputStream(Files.newInputStream(path), IpcReader.MAGIC.length)) {
      byte[] start = in.readNBytes(IpcReader.MAGIC.length);
      if (!Arrays.equals(start, IpcReader.MAGIC)) {
        in.unread(start);
        return CutsParser.parse(in, path.toString());
      }
    } catch (IOException e) {
      throw GHistException.cannot("read", path, e);
    }
    return ofIndex(path);
  }

  private static HistogramCuts ofIndex(Path path) {
    try (GHistIndexMatrix index = IndexFile.read(path)) {
      return index.cuts();
    }
  }
}
