package io.ghist.format;

import java.util.List;

/**
 * How to read one column of a text table.
 *
 * @param column its position in the file
 * @param spelling what means missing if it is read as text
 * @param orders the orders that its dates may have
 */
record ColumnPlan(
    int column, String name, Mode mode, Spelling spelling, List<TimeText.Order> orders) {
  enum Mode {
    /** The cells decide. */
    INFER,
    /** Text, because the cells fit no other type, which may be a mistake in the file. */
    MIXED,
    /** Text, because the user or the file says so. */
    TEXT
  }

  ColumnPlan mixed() {
    return new ColumnPlan(column, name, Mode.MIXED, spelling, orders);
  }

  ColumnPlan with(TimeText.Order order) {
    return new ColumnPlan(column, name, mode, spelling, List.of(order));
  }
}
