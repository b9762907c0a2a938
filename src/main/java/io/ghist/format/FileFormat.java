package io.ghist.format;

import io.ghist.support.GHistException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The formats of input files, and how each is told from its first bytes. */
enum FileFormat {
  ARROW("Arrow IPC"),
  PARQUET("Parquet"),
  CSV("CSV"),
  ARFF("ARFF"),
  LIBSVM("LIBSVM"),
  MATRIX_MARKET("Matrix Market");

  /** What people mistake for input: first bytes, a char each, and what to tell them. */
  private static final String[][] FOREIGN = {
    {"FEA1", "it is Feather version 1, so save it as version 2"},
    {"BZh", "it is packed with bzip2, so unpack it first"},
    {"\u00fd7zXZ", "it is packed with xz, so unpack it first"},
    {"(\u00b5/\u00fd", "it is packed with zstd, so unpack it first"},
    {"PK\3\4", "it is a zip archive or a workbook, so unpack it or save it as CSV"},
    {"\u00d0\u00cf\21\u00e0", "it is a workbook, so save it as CSV"},
    {"%PDF-", "it is PDF, so save the table as CSV"},
    {"```", "it starts with a code fence, so remove the fences"},
    {"\u00ff\u00fe", "it is UTF-16 text, so save it as UTF-8"},
    {"\u00fe\u00ff", "it is UTF-16 text, so save it as UTF-8"},
  };

  private static final int TAR_MAGIC_AT = 257;
  private static final int CHARS_PER_CONTROL = 50;

  private final String title;

  FileFormat(String title) {
    this.title = title;
  }

  /** Returns the only format that the parts of a table can be in. Its reader may still refuse. */
  static FileFormat of(List<InputFile> files, ReadOptions options) {
    InputFile first = files.getFirst();
    FileFormat format = null;
    for (InputFile file : files) {
      FileFormat own = of(file, options);
      if (format == null) {
        first = file;
        format = own;
      } else if (own != null && own != format) {
        throw new GHistException(
            "%s is %s, but %s is %s; the parts of a table need the same format"
                .formatted(file.path(), own, first.path(), format));
      }
    }
    return format == null ? CSV : format;
  }

  /** Returns null for one number per line, which may be CSV or the labels of LIBSVM. */
  private static @Nullable FileFormat of(InputFile file, ReadOptions options) {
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
    if (head.startsWith("PAR1\25") || (head.startsWith("PAR") && isBinary(head))) {
      return PARQUET;
    }
    // Arrow's magic number is padded with zeros, and a stream starts with a small int64 or int32.
    if (head.lastIndexOf(0, Long.BYTES - 1) >= 0 || head.startsWith("ARROW1")) {
      return ARROW;
    }
    // What is left of an Arrow file or stream that was cut within its first bytes.
    if ("ARROW1".startsWith(head) || head.startsWith("\u00ff")) {
      return ARROW;
    }
    if (TextSetting.DELIMITER.in(options) != null) {
      return CSV;
    }
    if (isBinary(head)) {
      throw unknown(source);
    }
    return ofText(file);
  }

  private static @Nullable FileFormat ofText(InputFile file) {
    if (Text.BANNER.matcher(file.head()).lookingAt()) {
      return MATRIX_MARKET;
    }
    // By default a pattern would also end a line at the byte 0x85, which UTF-8 letters contain.
    String lines = file.head().replace('\r', '\n');
    if (Text.MARKUP.matcher(lines).lookingAt()) {
      throw unknown(file.path().toString(), "it is JSON, XML or HTML, so convert it to CSV");
    }
    Matcher found = Text.FIRST_LINE.matcher(lines);
    String first = found.find() ? found.group().strip().toLowerCase(Locale.ROOT) : "";
    // Only the description of an ARFF file fills the whole head with such comments.
    if (first.startsWith("@relation") || (first.isEmpty() && lines.strip().startsWith("%"))) {
      return ARFF;
    }
    // The name only settles what the content leaves open, such as times of day among numbers.
    String name = file.path().toString().toLowerCase(Locale.ROOT).replace(".gz", "");
    boolean pair = first.indexOf(':') >= 0 && Text.PAIR.matcher(first).find();
    if (name.endsWith("svm") || name.endsWith(".svmlight")) {
      return LIBSVM;
    }
    if (name.endsWith(".csv") || name.endsWith(".tsv")) {
      return pair && first.indexOf(' ') > 0 && first.indexOf(',') < 0 ? LIBSVM : CSV;
    }
    if (Text.FIELDS.matcher(first).find() && (!pair || first.matches("\\d++:\\d\\d[,;|].*"))) {
      return CSV;
    }
    if (Text.PAIR.matcher(lines).find()) {
      return LIBSVM;
    }
    if (Text.MORE_THAN_A_LABEL.matcher(lines).find()) {
      return CSV;
    }
    return first.isEmpty() || first.contains("#") ? LIBSVM : null;
  }

  /** Text may hold a few control characters, and some serve as delimiters. */
  private static boolean isBinary(String head) {
    int controls = 0;
    for (int i = 0; i < head.length(); i++) {
      char each = head.charAt(i);
      controls += each < ' ' && "\t\n\r\f\1\33\37".indexOf(each) < 0 ? 1 : 0;
    }
    return controls > head.length() / CHARS_PER_CONTROL;
  }

  static GHistException unknown(String source) {
    return unknown(source, "convert it to one of them");
  }

  private static GHistException unknown(String source, String advice) {
    return new GHistException(
        source + " is not CSV, ARFF, Parquet, Arrow IPC, LIBSVM or Matrix Market; " + advice);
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

    static final Pattern FIRST_LINE = Pattern.compile("(?dm)^[ \\t]*+[^#%\\s].*+");
    static final Pattern FIELDS = Pattern.compile("^[^#]*?(?:[,;|]|\\t[^#\\s])");
    static final Pattern MARKUP = Pattern.compile("(?i)\\s*+(?:[\\[{]\\s*+[\\[{\"]|<[?!]|<html)");

    static final Pattern MORE_THAN_A_LABEL =
        Pattern.compile("(?dim)^[ \\t]*+(?!(?:[-+.\\de]|nan|inf(?:inity)?)*+[ \\t]*+(?:#|$))");
  }
}
