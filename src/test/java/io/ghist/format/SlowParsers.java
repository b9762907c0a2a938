package io.ghist.format;

import io.ghist.format.Cells.Entry;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The text formats, read the obvious way. Any fault is an IllegalArgumentException. */
final class SlowParsers {
  private SlowParsers() {}

  static Cells libsvm(String text) {
    // A zero among the first bytes marks a binary file.
    require(!text.isEmpty() && text.lastIndexOf(0, 7) < 0);
    List<Entry> entries = new ArrayList<>();
    List<Number> labels = new ArrayList<>();
    List<Number> groups = new ArrayList<>();
    for (List<String> tokens : lines(text, "#")) {
      boolean grouped = tokens.size() > 1 && tokens.get(1).startsWith("qid:");
      if (grouped) {
        groups.add(Long.parseLong(tokens.get(1).substring(4)));
      }
      Set<Long> seen = new HashSet<>();
      for (String token : tokens.subList(grouped ? 2 : 1, tokens.size())) {
        String[] pair = token.split(":", -1);
        require(pair.length == 2 && !token.startsWith("-") && seen.add(Long.parseLong(pair[0])));
        entries.add(new Entry(labels.size(), Long.parseLong(pair[0]), decimal(pair[1])));
      }
      labels.add(decimal(tokens.getFirst()));
    }
    require(groups.isEmpty() || groups.size() == labels.size());
    long first = entries.stream().anyMatch(entry -> entry.index() == 0) ? 0 : 1;
    long last = entries.stream().mapToLong(Entry::index).max().orElse(0);
    return new Cells(
        labels.size(),
        Cells.features(entries, first, last),
        entries,
        groups.isEmpty() ? Map.of("label", labels) : Map.of("label", labels, "qid", groups));
  }

  /** Trusts the banner. */
  static Cells matrixMarket(String text) {
    String banner = text.lines().findFirst().orElseThrow();
    List<List<String>> lines = lines(text, "%");
    require(!lines.isEmpty() && lines.getFirst().size() == 3);
    long[] size = lines.removeFirst().stream().mapToLong(Long::parseLong).toArray();
    boolean mirrored = banner.contains("symmetric");
    require(size[0] >= 0 && size[1] >= 0 && size[2] == lines.size());
    require(size[0] <= (1 << 22) + 16 * size[2] && (!mirrored || size[0] == size[1]));
    List<Entry> entries = new ArrayList<>();
    for (List<String> tokens : lines) {
      require(tokens.size() == (banner.contains("pattern") ? 2 : 3));
      long row = Long.parseLong(tokens.get(0));
      long column = Long.parseLong(tokens.get(1));
      require(row >= 1 && row <= size[0] && column >= 1 && column <= size[1]);
      Number value = 1L;
      if (banner.contains("real")) {
        value = decimal(tokens.get(2));
      } else if (banner.contains("integer")) {
        value = Long.parseLong(tokens.get(2));
      }
      entries.add(new Entry(row - 1, column, value));
      if (banner.contains("skew")) {
        require(row != column || value.doubleValue() == 0);
        value = value instanceof Long whole ? (Number) (-whole) : (Number) (-value.doubleValue());
      }
      if (mirrored && row != column) {
        entries.add(new Entry(column - 1, row, value));
      }
    }
    return new Cells(size[0], Cells.features(entries, 1, size[1]), entries, Map.of());
  }

  private static List<List<String>> lines(String text, String comment) {
    List<List<String>> lines = new ArrayList<>();
    for (String line : text.lines().toList()) {
      List<String> tokens = new ArrayList<>(List.of(line.split(comment, -1)[0].split("[ \t]", -1)));
      tokens.removeIf(String::isEmpty);
      if (!tokens.isEmpty()) {
        lines.add(tokens);
      }
    }
    return lines;
  }

  private static double decimal(String token) {
    String lower = token.toLowerCase(Locale.ROOT);
    if (lower.contains("n")) {
      require(lower.matches("[-+]?(nan|inf|infinity)"));
      return Double.parseDouble(lower.replace("nan", "NaN").replaceAll("inf.*", "Infinity"));
    }
    require(lower.chars().allMatch(each -> "0123456789+-.e".indexOf(each) >= 0));
    return Double.parseDouble(lower);
  }

  private static void require(boolean condition) {
    if (!condition) {
      throw new IllegalArgumentException();
    }
  }
}
