package io.ghist.format;

import io.ghist.data.ColumnType;
import io.ghist.support.GHistException;
import java.util.Locale;

/** What the banner and the size line of a Matrix Market file declare. */
record MatrixMarketHeader(Field field, Symmetry symmetry, long rows, long columns, long entries) {
  enum Field {
    REAL,
    INTEGER,
    PATTERN;

    ColumnType type() {
      return this == REAL ? ColumnType.FLOAT64 : ColumnType.INT64;
    }
  }

  enum Symmetry {
    GENERAL,
    SYMMETRIC,
    SKEW
  }

  /** Every row takes memory in an index, so a file has to pay for further ones with entries. */
  private static final long FREE_ROWS = 1 << 22;

  private static final int ROWS_PER_ENTRY = 16;
  private static final String SIZES =
      "the size line must hold the numbers of rows, columns and entries";

  /** Reads the header, and leaves the text at the end of the size line. */
  static MatrixMarketHeader read(InputFile file, TextFile text) {
    String banner = file.head().strip().lines().findFirst().orElseThrow();
    String[] words = banner.toLowerCase(Locale.ROOT).split("[ \t]+", -1);
    if (words.length < 5 || !words[1].equals("matrix")) {
      throw refusal(file, "needs a banner such as '%%MatrixMarket matrix coordinate real general'");
    }
    if (!words[2].equals("coordinate")) {
      throw refusal(file, "format", words[2], "coordinate");
    }
    Field field =
        switch (words[3]) {
          case "real", "double" -> Field.REAL;
          case "integer", "unsigned-integer" -> Field.INTEGER;
          case "pattern" -> Field.PATTERN;
          default -> throw refusal(file, "field", words[3], "real, integer and pattern");
        };
    Symmetry symmetry =
        switch (words[4]) {
          case "general" -> Symmetry.GENERAL;
          case "symmetric" -> Symmetry.SYMMETRIC;
          case "skew-symmetric" -> Symmetry.SKEW;
          default ->
              throw refusal(file, "symmetry", words[4], "general, symmetric and skew-symmetric");
        };
    if (field == Field.PATTERN && symmetry == Symmetry.SKEW) {
      throw refusal(file, "is a pattern, which has no signs and so cannot be skew-symmetric");
    }
    MatrixMarketHeader header =
        text.firstLine(
            line ->
                new MatrixMarketHeader(field, symmetry, size(line), size(line), size(line))
                    .checked(line));
    if (header == null) {
      throw refusal(file, "ends before its size line; copy it again");
    }
    return header;
  }

  private static long size(Tokens line) {
    if (!line.nextToken()) {
      throw line.fault(SIZES);
    }
    if (!line.readInteger() || line.number() < 0) {
      throw line.tokenFault("is not a count; " + SIZES);
    }
    return line.number();
  }

  private MatrixMarketHeader checked(Tokens line) {
    if (line.nextToken()) {
      throw line.tokenFault("is one too many; " + SIZES);
    }
    if (symmetry != Symmetry.GENERAL && rows != columns) {
      throw line.fault(
          "a matrix of " + rows + " rows and " + columns + " columns cannot be symmetric");
    }
    if (Math.ceilDiv(rows - FREE_ROWS, ROWS_PER_ENTRY) > entries) {
      throw line.fault(
          "%d rows are too many for %d entries; the limit is %d and %d more per entry, so number just the rows in use"
              .formatted(rows, entries, FREE_ROWS, ROWS_PER_ENTRY));
    }
    return this;
  }

  private static GHistException refusal(InputFile file, String part, String found, String known) {
    return refusal(
        file,
        "has the Matrix Market %s %s; ghist reads only %s"
            .formatted(part, Tokens.quote(found), known));
  }

  private static GHistException refusal(InputFile file, String problem) {
    return new GHistException(file.path() + " " + problem);
  }
}
