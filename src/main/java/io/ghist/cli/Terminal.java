package io.ghist.cli;

import io.ghist.data.Absent;
import io.ghist.format.Outputs;
import io.ghist.index.IndexInfo;
import io.ghist.index.Layout;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Words and lays out text for people. */
final class Terminal {
  private Terminal() {}

  /**
   * Escapes control characters, so that a column's name can neither break a line nor be a command.
   */
  static String printable(String text) {
    StringBuilder safe = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      safe.append(Character.isISOControl(c) ? format("\\x%02x", (int) c) : String.valueOf(c));
    }
    return safe.toString();
  }

  /** Formats without a locale, since even the root locale takes milliseconds to load. */
  @SuppressWarnings("AnnotateFormatMethod")
  static String format(String pattern, Object... values) {
    return String.format((Locale) null, pattern, values);
  }

  /** Words a count, as in "1 row" and "1,000 rows". */
  static String count(long count, String noun) {
    return format("%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  /** Words the time since a reading of {@link System#nanoTime}. */
  static String secondsSince(long start) {
    return format("%.3f s", (System.nanoTime() - start) / 1e9);
  }

  /** Returns the labelled lines that describe an index, for {@link #print}. */
  static List<List<String>> overview(IndexInfo index) {
    List<List<String>> lines = new ArrayList<>();

    lines.add(
        List.of(
            "shape",
            format(
                "%s x %s, %s, %s",
                count(index.rows(), "row"),
                count(index.cuts().features().size(), "feature"),
                count(index.cuts().totalBins(), "bin"),
                count(index.missingCells(), "missing cell"))));
    index.carried().forEach((role, name) -> lines.add(List.of(role, name)));
    index
        .cuts()
        .missing()
        .map(Number::toString)
        .or(index.cuts()::missingText)
        .ifPresent(value -> lines.add(List.of("missing", value)));
    if (index.layout() == Layout.SPARSE || index.cuts().absent() != Absent.ZERO) {
      lines.add(List.of("absent", index.cuts().absent().toString()));
    }
    String entries = index.layout() == Layout.SPARSE ? format(", %,d stored", index.entries()) : "";
    lines.add(List.of("layout", index.layout() + ", " + index.bits() + " bits" + entries));
    return lines;
  }

  /** Prints what a command has written, apart from the output itself if that goes down a pipe. */
  static void printSummary(Path output, List<List<String>> rows, PrintStream out, PrintStream err) {
    print(Outputs.isPipe(output) ? err : out, rows);
  }

  /** Prints rows with their columns lined up. */
  static void print(PrintStream out, List<List<String>> rows) {
    int[] widths = new int[rows.getFirst().size()];
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], printable(row.get(i)).length());
      }
    }
    StringBuilder text = new StringBuilder();
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        String cell = printable(row.get(i));
        text.append(cell);
        text.append(
            i == widths.length - 1
                ? System.lineSeparator()
                : " ".repeat(widths[i] - cell.length() + 2));
      }
    }
    out.print(text);
  }
}
