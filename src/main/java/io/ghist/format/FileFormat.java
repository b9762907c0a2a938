package io.ghist.format;

import io.ghist.support.GHistException;
import java.util.regex.Pattern;

/** The formats of input files, and how each is told from its first bytes. */
enum FileFormat {
  ARROW("Arrow IPC"),
  LIBSVM("LIBSVM"),
  MATRIX_MARKET("Matrix Market");

  /** What people mistake for input: first bytes, a char each, and what to tell them. */
  private static final String[][] FOREIGN = {
    {"PAR1", "it is Parquet, so convert it to Arrow"},
    {"FEA1", "it is Feather version 1, so save it as version 2"},
    {"BZh", "it is packed with bzip2, so unpack it first"},
    {"\u00fd7zXZ", "it is packed with xz, so unpack it first"},
    {"(\u00b5/\u00fd", "it is packed with zstd, so unpack it first"},
    {"PK\3\4", "it is a zip archive, so unpack it first"},
    {"\u00ff\u00fe", "it is UTF-16 text, so save it as UTF-8"},
    {"\u00fe\u00ff", "it is UTF-16 text, so save it as UTF-8"},
  };

  private static final int TAR_MAGIC_AT = 257;

  private final String title;

  FileFormat(String title) {
    this.title = title;
  }

  /** Returns the only format that a file can be in. Its reader may still refuse it. */
  static FileFormat of(InputFile file) {
    String head = file.head();
    String source = file.path().toString();
    for (String[] foreign : FOREIGN) {
      if (head.startsWith(foreign[0])) {
        throw unknown(source, foreign[1]);
      }
    }
    if (head.startsWith("ustar", TAR_MAGIC_AT) && head.indexOf(0) >= 0) {
      throw unknown(source, "it is a tar archive, so unpack it first");
    }
    // Arrow's magic number is padded with zeros, and a stream starts with a small int64 or int32.
    if (head.lastIndexOf(0, Long.BYTES - 1) >= 0 || head.startsWith("ARROW1")) {
      return ARROW;
    }
    if (Text.BANNER.matcher(head).lookingAt()) {
      return MATRIX_MARKET;
    }
    // By default a pattern would also end a line at the byte 0x85, which UTF-8 letters contain.
    String lines = head.replace('\r', '\n');
    if (Text.PAIR.matcher(lines).find() || !Text.MORE_THAN_A_LABEL.matcher(lines).find()) {
      return LIBSVM;
    }
    throw unknown(source);
  }

  static GHistException unknown(String source) {
    return unknown(source, "convert it to one of them");
  }

  private static GHistException unknown(String source, String advice) {
    return new GHistException(
        source + " is not an Arrow IPC file or stream, LIBSVM or Matrix Market; " + advice);
  }

  @Override
  public String toString() {
    return title;
  }

  /** Compiled on first use, which Arrow files never reach. */
  private static final class Text {
    static final Pattern BANNER = Pattern.compile("(?i)\\s*+%%?MatrixMarket");

    /**
     * A line that starts like LIBSVM. It is loose, so that a faulty file gets the parser's message,
     * which names the line, but it passes over dates and most times of day.
     */
    static final Pattern PAIR =
        Pattern.compile(
            """
            (?dmx) ^ [\\x20\\t]*+
            (?: [-+.\\d] (?:[.,\\d] | [eE][-+]?)*+ [\\x20\\t]++ [-+.\\w]++  # a label, any index
              | [-+]? [\\w.,]++ [\\x20\\t]++ (?:qid | \\+?\\d++)  # any label, an index
              | qid | \\d++ )  # no label
            : [^\\s:\\#]++ (?!:)
            """);

    static final Pattern MORE_THAN_A_LABEL =
        Pattern.compile("(?dim)^[ \\t]*+(?!(?:[-+.\\de]|nan|inf(?:inity)?)*+[ \\t]*+(?:#|$))");
  }
}
