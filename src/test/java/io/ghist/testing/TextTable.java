package io.ghist.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ghist.data.Column;
import io.ghist.data.HostColumn;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;

/** Reads just enough CSV, TSV, ARFF and LIBSVM for the public data sets. */
public final class TextTable {
  private static final Pattern NUMBER = Pattern.compile("-?\\d*\\.?\\d+([eE][-+]?\\d+)?");

  private TextTable() {}

  /** Returns the columns that are mostly numbers. Any other cell, or a heading, is NaN. */
  public static List<HostColumn> numericColumns(Path file) throws IOException {
    List<String> lines = lines(file);
    boolean sparse = file.getFileName().toString().contains(".libsvm");
    String separator = sparse ? " " : lines.getFirst().contains("\t") ? "\t" : ",";
    List<double[]> columns = new ArrayList<>();
    Map<String, Double> parsed = new HashMap<>();
    for (int row = 0; row < lines.size(); row++) {
      String[] cells = lines.get(row).split(separator, 0);
      for (int i = 0; i < cells.length; i++) {
        int colon = sparse ? cells[i].indexOf(':') : -1;
        int column = colon < 0 ? i : Integer.parseInt(cells[i].substring(0, colon));
        while (columns.size() <= column) {
          columns.add(new double[lines.size()]);
        }
        String text = cells[i].substring(colon + 1).strip();
        columns.get(column)[row] = parsed.computeIfAbsent(text, TextTable::number);
      }
    }
    return IntStream.range(0, columns.size())
        .filter(
            i -> Arrays.stream(columns.get(i)).filter(Double::isNaN).count() < 0.9 * lines.size())
        .mapToObj(i -> Column.of("column " + i, columns.get(i)))
        .toList();
  }

  private static double number(String text) {
    return NUMBER.matcher(text).matches() ? Double.parseDouble(text) : Double.NaN;
  }

  private static List<String> lines(Path file) throws IOException {
    try (InputStream raw = Files.newInputStream(file);
        InputStream in = file.toString().endsWith(".gz") ? new GZIPInputStream(raw) : raw) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("%") && !line.startsWith("@"))
          .toList();
    }
  }
}
