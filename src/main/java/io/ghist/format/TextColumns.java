package io.ghist.format;

import io.ghist.data.HostColumn;
import io.ghist.data.Table;
import io.ghist.format.ColumnPieces.Clue;
import io.ghist.format.CsvColumn.Verdict;
import io.ghist.support.Job;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * Reads the columns of CSV or ARFF files: once, and again for any whose type a late row changes.
 */
final class TextColumns {
  /** Blocks grow with the width of a table, so that each still holds a few hundred rows. */
  private static final int BLOCK_BYTES_PER_COLUMN = 2048;

  private static final int MAX_BLOCK_BYTES = 8 << 20;

  /** A block's text, and the bounds of its cells if they are as short as can be. */
  private static final int ROOM_PER_BYTE = 10;

  private final List<CsvLayout> parts;
  private final List<String> names;
  private final Spelling spelling;
  private final String source;
  private final Arena arena;
  private final Job job;
  private final Map<Integer, Verdict> verdicts = new TreeMap<>();
  private final List<CsvColumn> firstReading;
  private final CsvPass firstPass;

  /** Reads the columns that are not ignored, as text if they are among {@code texts}. */
  TextColumns(
      List<CsvLayout> parts,
      List<String> names,
      Set<String> texts,
      Spelling spelling,
      String source,
      Arena arena,
      ReadOptions options,
      Job job) {
    this.parts = parts;
    this.names = names;
    this.spelling = spelling;
    this.source = source;
    this.arena = arena;
    this.job = job;
    List<ColumnPlan> plans = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      if (!options.ignored().contains(name)) {
        ColumnPlan.Mode mode = texts.contains(name) ? ColumnPlan.Mode.TEXT : ColumnPlan.Mode.INFER;
        plans.add(new ColumnPlan(i, name, mode, spelling.in(name), spelling.orders()));
      }
    }
    firstPass = pass(plans);
    firstReading = firstPass.columns();
    CsvColumn.Marks marks = marks();
    plans = decide(firstReading, marks);
    while (!plans.isEmpty()) {
      plans = decide(pass(plans).columns(), marks);
    }
  }

  CsvPass firstPass() {
    return firstPass;
  }

  /** Returns whether a column was read and has no value. */
  boolean isEmpty(int column) {
    return firstReading.stream().anyMatch(each -> each.position() == column && each.isEmpty());
  }

  /** Makes a table of the first {@code width} columns, after a format's own check of each. */
  Table table(
      int width, Table.Marks marks, UnaryOperator<Verdict> check, Consumer<String> warnings) {
    List<HostColumn> columns = new ArrayList<>();
    List<Table.Unreadable> unreadable = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      Verdict verdict = verdicts.get(i);
      switch (verdict == null ? null : check.apply(verdict)) {
        case CsvColumn.Read read -> {
          columns.add(read.column());
          if (read.warning() != null && !marks.rowNames().contains(names.get(i))) {
            warnings.accept(read.warning());
          }
        }
        case CsvColumn.Refused refused ->
            unreadable.add(new Table.Unreadable(names.get(i), "text", refused.problem()));
        case null, default -> unreadable.add(new Table.Unreadable(names.get(i), "text"));
      }
    }
    return new Table(source, columns, unreadable, List.of(), marks);
  }

  private CsvPass pass(List<ColumnPlan> plans) {
    long wanted = (long) names.size() * BLOCK_BYTES_PER_COLUMN;
    long shares = (long) ReadOptions.ROOM_PARTS * ROOM_PER_BYTE * job.threads();
    long affordable = job.memory().share(Math.min(wanted, MAX_BLOCK_BYTES), shares);
    int blockBytes = (int) Math.max(affordable, TextBlocks.BYTES);
    return new CsvPass(parts, plans, spelling, blockBytes, arena, job);
  }

  private CsvColumn.Marks marks() {
    boolean point = false;
    boolean comma = false;
    boolean formatted = false;
    for (CsvColumn column : firstReading) {
      point |= column.shows(Clue.POINT);
      comma |= column.shows(Clue.COMMA);
      formatted |= column.hasFormattedNumbers();
    }
    return new CsvColumn.Marks(point, comma, formatted, parts.getFirst().dialect().delimiter());
  }

  /** Notes the verdicts, and returns the plans for the columns that need another pass. */
  private List<ColumnPlan> decide(List<CsvColumn> columns, CsvColumn.Marks marks) {
    Verdict[] found = new Verdict[columns.size()];
    job.forEach(found.length, i -> found[i] = columns.get(i).decide(marks, source, job));
    List<ColumnPlan> again = new ArrayList<>();
    for (int i = 0; i < found.length; i++) {
      verdicts.put(columns.get(i).position(), found[i]);
      if (found[i] instanceof CsvColumn.ReadAgain(ColumnPlan plan)) {
        again.add(plan);
      }
    }
    return again;
  }
}
