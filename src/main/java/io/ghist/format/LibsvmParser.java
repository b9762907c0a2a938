package io.ghist.format;

import io.ghist.data.ColumnType;
import java.math.BigInteger;
import java.util.Arrays;

/** Parses blocks of {@code label [qid:N] index:value ...} lines, on one thread. */
final class LibsvmParser implements TextFile.Parser {
  private static final String QID = "qid:";

  private final LibsvmRows rows;
  private final boolean grouped;
  private final SpanBuilder labels;
  private final SpanBuilder groups;
  private final SpanBuilder lengths;
  private final SpanBuilder indices;
  private final SpanBuilder values;
  private long smallest = Long.MAX_VALUE;
  private long largest;

  /** A hash table of the entries of a row, from 1. Those of earlier rows count as free slots. */
  private int[] seen = {};

  LibsvmParser(LibsvmRows rows, boolean grouped, Scratch scratch) {
    this.rows = rows;
    this.grouped = grouped;
    labels = new SpanBuilder(rows.labels, scratch);
    groups = new SpanBuilder(rows.groups, scratch);
    lengths = new SpanBuilder(rows.lengths, scratch);
    indices = new SpanBuilder(rows.indices, scratch);
    values = new SpanBuilder(rows.values, scratch);
  }

  /** Returns whether the line at the cursor has a qid, and leaves the cursor where it is. */
  static boolean hasGroup(Tokens line) {
    int start = line.position();
    line.revisit(start, 1);
    boolean found = line.take(QID);
    line.revisit(start, 0);
    return found;
  }

  @Override
  public void parse(Tokens text) {
    largest = -1;
    Arrays.fill(seen, 0);
    while (text.nextLine()) {
      readLabel(text);
      readGroup(text);
      readEntries(text);
    }
  }

  @Override
  public void claim() {
    rows.cover(smallest, largest);
    labels.claim(ColumnType.FLOAT64);
    groups.claim(ColumnType.INT64);
    lengths.claim(ColumnType.INT32);
    indices.claimUpTo(largest);
    values.claim(ColumnType.FLOAT64);
  }

  @Override
  public void store() {
    labels.store();
    groups.store();
    lengths.store();
    indices.store();
    values.store();
  }

  private void readLabel(Tokens text) {
    if (!text.readDecimal()) {
      throw text.tokenFault(labelProblem(text.token()));
    }
    labels.add(text.number());
  }

  private void readGroup(Tokens text) {
    boolean found = text.nextToken() && text.take(QID);
    if (found != grouped) {
      throw text.fault(
          (found
                  ? "this row has a qid, but the first has none"
                  : "this row has no qid after its label, but the first has one")
              + "; give a qid to every row or to none");
    }
    if (found) {
      if (!text.readInteger()) {
        throw text.tokenFault("needs a 64-bit integer after qid:");
      }
      groups.add(text.number());
    }
  }

  private void readEntries(Tokens text) {
    int start = text.position();
    int first = indices.size();
    long highest = -1;
    long lowest = smallest;
    boolean ascending = true;
    while (text.nextToken()) {
      long index = text.natural();
      if (index < 0 || !text.take(':') || !text.readDecimal()) {
        throw text.tokenFault(entryProblem(text.token()));
      }
      ascending &= index > highest;
      highest = Math.max(highest, index);
      lowest = Math.min(lowest, index);
      indices.add(index);
      values.add(text.number());
    }
    smallest = lowest;
    largest = Math.max(largest, highest);
    lengths.add(indices.size() - first);
    int repeat = ascending ? -1 : firstRepeat(first);
    if (repeat >= 0) {
      text.revisit(start, repeat - first);
      throw text.tokenFault(
          "repeats index " + indices.get(repeat) + "; keep one entry, or add them up");
    }
  }

  /** Returns the first entry from {@code first} on with the index of an earlier one, or -1. */
  private int firstRepeat(int first) {
    int size = 4 * Integer.highestOneBit(indices.size() - first);
    if (seen.length < size) {
      seen = new int[size];
    }
    for (int entry = first; entry < indices.size(); entry++) {
      long index = indices.get(entry);
      int slot = IndexRanks.hash(index, seen.length);
      for (; seen[slot] > first; slot = (slot + 1) & (seen.length - 1)) {
        if (indices.get(seen[slot] - 1) == index) {
          return entry;
        }
      }
      seen[slot] = entry + 1;
    }
    return -1;
  }

  private static String labelProblem(String token) {
    if (token.startsWith(QID)) {
      return "stands where the label belongs; start every line with a label, such as 0";
    }
    if (token.contains(":")) {
      return "is no label: the label is missing, or has a weight; start every line with one plain"
          + " number, such as 0";
    }
    if (token.matches("[-+.\\d]+,[-+.,\\d]*")) {
      return "is several labels, or has a decimal comma; ghist reads one label per row, with a"
          + " decimal point";
    }
    return "is not a number, as a label must be; a line that is no row has to start with #";
  }

  private static String entryProblem(String token) {
    if (token.startsWith(QID)) {
      return "is misplaced; a row has one qid, right after its label";
    }
    int colon = token.indexOf(':');
    if (colon < 0) {
      return "is not index:value";
    }
    String index = token.substring(0, colon);
    if (index.matches("-\\d+")) {
      return "has a negative index; indices start at 0 or 1";
    }
    if (!index.matches("\\+?\\d+")) {
      return "has an index that is not a whole number";
    }
    if (new BigInteger(index).bitLength() >= Long.SIZE) {
      return "has an index above the limit of " + Long.MAX_VALUE;
    }
    if (colon == token.length() - 1) {
      return "has no value right after its colon";
    }
    return token.contains(",")
        ? "has a comma in its value; write a decimal point, and spaces between entries"
        : "has a value that is not a number; a missing one is written nan";
  }
}
