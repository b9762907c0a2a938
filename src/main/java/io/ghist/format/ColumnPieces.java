package io.ghist.format;

import io.ghist.data.TextNumbers;
import io.ghist.data.Unit;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one thread has made of a column: a piece per block, and what it noticed in them. */
final class ColumnPieces {
  /** How the cells of one block are stored. */
  enum Form {
    EMPTY,
    INTEGER,
    /** Integers of which none is negative and some are beyond int64. */
    UNSIGNED,
    FLOAT,
    /** Booleans, dates, timestamps, times or durations. */
    UNIT,
    TEXT
  }

  /** What bears on the type of the whole column. */
  enum Clue {
    NEGATIVE,
    /** An integer that float64 would change, or a number beyond its range. */
    ROUNDED,
    /** A decimal point, as in 1.5. */
    POINT,
    /** A point that may also group thousands, as in 1.500. */
    POINT_OR_GROUP,
    COMMA,
    COMMA_OR_GROUP,
    /** A date that was read with the day first, and would be another with the month first. */
    DAY_FIRST,
    /** The reverse. */
    MONTH_FIRST
  }

  private final ColumnPlan plan;
  private final int index;
  private final TextNumbers texts;
  private final Set<Form> forms = EnumSet.noneOf(Form.class);
  private final Set<Unit> units = EnumSet.noneOf(Unit.class);
  private final Map<Clue, Cell> clues = new EnumMap<>(Clue.class);
  private final Set<TimeText.Order> refuted = EnumSet.noneOf(TimeText.Order.class);
  private @Nullable TextCells text;

  /** Takes the position of the column in its {@link ColumnPages}. */
  ColumnPieces(ColumnPlan plan, int index, TextNumbers texts) {
    this.texts = texts;
    this.plan = plan;
    this.index = index;
  }

  ColumnPlan plan() {
    return plan;
  }

  int index() {
    return index;
  }

  TextNumbers texts() {
    return texts;
  }

  /** Adds a block, as {@link Piece#describe} does. Its values are for the caller to store. */
  Piece add(CsvBlock block, Form form, Unit unit, long @Nullable [] missing) {
    Piece piece = new Piece(block.slot(), index);
    piece.describe(form, unit, missing);
    forms.add(form);
    if (form != Form.EMPTY) {
      units.add(unit);
    }
    return piece;
  }

  Set<Form> forms() {
    return forms;
  }

  Set<Unit> units() {
    return units;
  }

  /** Returns the first cell that gave each clue. */
  Map<Clue, Cell> clues() {
    return clues;
  }

  void note(Clue clue, CsvBlock block, int row) {
    if (!clues.containsKey(clue)) {
      clues.put(clue, block.cell(row, plan.column()));
    }
  }

  /** Returns the orders that some date does not fit. */
  Set<TimeText.Order> refuted() {
    return refuted;
  }

  boolean hasText() {
    return text != null;
  }

  TextCells text() {
    if (text == null) {
      text = new TextCells(texts);
    }
    return text;
  }
}
