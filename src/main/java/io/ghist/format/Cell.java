package io.ghist.format;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A cell of a text table, kept to be shown in a message.
 *
 * @param row its row in the whole table, which orders cells across files
 */
record Cell(Path file, long line, long row, String text) {
  static @Nullable Cell earlier(@Nullable Cell a, @Nullable Cell b) {
    return a == null || (b != null && b.row < a.row) ? b : a;
  }

  /** Starts a message about this cell. */
  String in(String column) {
    return TextFile.place(file, line) + "column '" + column + "' has " + Tokens.quote(text);
  }
}
