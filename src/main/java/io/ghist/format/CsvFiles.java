package io.ghist.format;

import io.ghist.data.Table;
import io.ghist.support.Job;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;

/** Reads CSV and TSV files as one table. */
final class CsvFiles {
  /** What pandas calls a column without a name, before its position. */
  private static final String UNNAMED = "Unnamed: ";

  private static final Set<String> TOTALS = Set.of("total", "totals", "grand total", "sum");

  private CsvFiles() {}

  static Table read(
      List<InputFile> files, String source, Arena arena, ReadOptions options, Job job) {
    Spelling spelling = new Spelling(Spelling.CSV_MISSING, options);
    CsvLayout first = CsvSniffer.first(files.getFirst(), options, spelling, arena);
    List<CsvLayout> parts = new ArrayList<>(List.of(first));
    for (InputFile file : files.subList(1, files.size())) {
      job.checkInterrupt();
      parts.add(CsvSniffer.further(file, first, options, spelling, arena));
    }
    List<String> names = names(first, options.warnings());
    TextColumns columns =
        new TextColumns(parts, names, options.categorical(), spelling, source, arena, options, job);
    warnOfRows(columns.firstPass(), names.size(), source, options.warnings());
    // A trailing delimiter makes a column with neither a name nor a value.
    int width = names.size();
    while (width > 1 && first.names().get(width - 1).isEmpty() && columns.isEmpty(width - 1)) {
      width--;
    }
    int rowNames = 0;
    while (rowNames < width - 1 && isRowNames(names.get(rowNames), rowNames)) {
      rowNames++;
    }
    Table.Marks marks = new Table.Marks(null, null, List.copyOf(names.subList(0, rowNames)));
    return columns.table(width, marks, verdict -> verdict, options.warnings());
  }

  /**
   * An index has a column per level. Each time that pandas loads and saves a frame, it puts one
   * more in front, which moves the others to the right of the position in their names.
   */
  private static boolean isRowNames(String name, int position) {
    for (int level = 0; level <= position; level++) {
      if (name.equals(UNNAMED + level) || name.startsWith(UNNAMED + level + ".")) {
        return true;
      }
    }
    return false;
  }

  /** Names a column without a name by its position, and a repeated one as pandas does. */
  private static List<String> names(CsvLayout layout, Consumer<String> warnings) {
    Set<String> written = new HashSet<>(layout.names());
    Set<String> taken = new HashSet<>();
    List<String> names = new ArrayList<>();
    boolean leading = layout.header();
    for (String own : layout.names()) {
      leading &= own.isEmpty();
      int position = names.size();
      String wanted = own.isEmpty() ? (leading ? UNNAMED : "") + position : own;
      String name = wanted;
      for (int i = 1; (!name.equals(own) && written.contains(name)) || !taken.add(name); i++) {
        name = wanted + "." + i;
      }
      if (!own.isEmpty() && !name.equals(own)) {
        warnings.accept(
            "%s has the name '%s' more than once; column %d is called '%s'"
                .formatted(layout.file().path(), own, position + 1, name));
      }
      names.add(name);
    }
    return names;
  }

  private static void warnOfRows(
      CsvPass pass, int width, String source, Consumer<String> warnings) {
    if (pass.emptyRows() > 0) {
      warnings.accept(
          source
              + (width == 1
                  ? " has one column, so its blank lines are rows with a missing value: "
                  : " has rows of only delimiters, which are left out: ")
              + pass.emptyRows());
    }
    Cell joined = pass.joinedRow();
    if (joined != null) {
      warnings.accept(
          TextFile.place(joined.file(), joined.line())
              + "quotes join several lines into one row, though each has the fields of a whole"
              + " row; if they are rows, put the field in quotes and write its own quote twice");
    }
    Cell last = pass.lastRow();
    if (last != null && TOTALS.contains(last.text().toLowerCase(Locale.ROOT).replace(":", ""))) {
      warnings.accept(
          TextFile.place(last.file(), last.line())
              + "the last row starts with "
              + Tokens.quote(last.text())
              + "; remove it if it holds totals, since it is read as data");
    }
  }
}
