package io.ghist.format;

import io.ghist.data.TextPart;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** The codes of a dictionary's texts. Only those that occur get one. Many threads may use it. */
final class DictionaryCodes {
  private static final int UNKNOWN = TextPart.NULL - 1;

  /** By position plus one. Threads that race to fill a place write the same code. */
  private final int[] codes;

  private final IntUnaryOperator codeOfPosition;

  DictionaryCodes(int size, IntUnaryOperator codeOfPosition) {
    this.codeOfPosition = codeOfPosition;
    codes = new int[size + 1];
    Arrays.fill(codes, UNKNOWN);
    codes[0] = TextPart.NULL;
  }

  /** Adds the rows at so many positions, of which -1 is a null. It overwrites them. */
  void add(int[] positions, int count, TextPart part) {
    for (int at = translate(positions, 0, count);
        at < count;
        at = translate(positions, at, count)) {
      codes[positions[at] + 1] = codeOfPosition.applyAsInt(positions[at]);
    }
    part.addAll(positions, count);
  }

  /** Returns where it stopped for a new text, whose handling would slow the loop's compilation. */
  private int translate(int[] positions, int from, int to) {
    for (int i = from; i < to; i++) {
      int code = codes[positions[i] + 1];
      if (code == UNKNOWN) {
        return i;
      }
      positions[i] = code;
    }
    return to;
  }
}
