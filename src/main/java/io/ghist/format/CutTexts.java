package io.ghist.format;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.io.NumberInput;
import io.ghist.data.ValueType;
import java.io.IOException;
import java.math.BigInteger;
import java.util.Arrays;

/** One feature's cuts as JSON spells them. They stay text until the feature's type is known. */
final class CutTexts {
  private char[] chars = new char[1 << 12];
  private int[] starts = new int[1 << 8];
  private int count;

  void clear() {
    count = 0;
  }

  /** Adds the parser's token. */
  void add(JsonParser json) throws IOException {
    int length = json.getTextLength();
    int end = Math.addExact(starts[count], length);
    if (end > chars.length) {
      chars = Arrays.copyOf(chars, Math.max(end, 2 * chars.length));
    }
    if (count + 1 == starts.length) {
      starts = Arrays.copyOf(starts, 2 * starts.length);
    }
    System.arraycopy(json.getTextCharacters(), json.getTextOffset(), chars, starts[count], length);
    starts[++count] = end;
  }

  /** Throws {@link IllegalArgumentException} at a text that is no number of the type. */
  long[] keys(ValueType type, String feature) {
    long[] keys = new long[count];
    for (int i = 0; i < count; i++) {
      try {
        keys[i] = type.isFloat() ? floatKey(i, type) : integerKey(i, type);
      } catch (NumberFormatException e) {
        throw new IllegalArgumentException(
            "the cut %s of feature '%s' is no %s".formatted(text(i), feature, type), e);
      }
    }
    return keys;
  }

  private long floatKey(int i, ValueType type) {
    long key = type.key(NumberInput.parseDouble(chars, starts[i], starts[i + 1] - starts[i], true));
    if (Math.abs(key) == type.widest().keys().high() && !text(i).endsWith("Infinity")) {
      throw new NumberFormatException("out of range");
    }
    return key;
  }

  private long integerKey(int i, ValueType type) {
    if (type == ValueType.INT64) {
      return Long.parseLong(text(i));
    }
    BigInteger cut = new BigInteger(text(i));
    if (cut.signum() < 0 || cut.bitLength() > Long.SIZE) {
      throw new NumberFormatException("out of range");
    }
    return type.key(cut);
  }

  private String text(int i) {
    return new String(chars, starts[i], starts[i + 1] - starts[i]);
  }
}
