package io.ghist.format;

import static io.ghist.format.ParquetPages.check;

import dev.hardwood.metadata.Encoding;
import dev.hardwood.schema.ColumnSchema;
import io.ghist.format.ParquetArray.Form;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One decoded page after another of a column chunk. It has a slot for each value, null and empty
 * list. Its arrays may be longer than that, and whoever reads the page may overwrite them.
 */
final class ParquetPage {
  /** The position of a null. */
  static final int NULL = -1;

  private final ColumnSchema column;
  private final int definedLevel;
  private final ParquetArray values;
  private @Nullable ParquetArray dictionary;
  private ParquetArray entries;
  private int[] repetitions = {};
  private int[] definitions = {};
  private int[] positions = {};
  private int size;
  private int present;

  ParquetPage(ColumnSchema column) {
    this.column = column;
    definedLevel = column.maxDefinitionLevel();
    values = new ParquetArray(column);
    entries = values;
  }

  int size() {
    return size;
  }

  boolean allPresent() {
    return present == size;
  }

  boolean isNull(int slot) {
    return present < size && definitions[slot] != definedLevel;
  }

  /** Returns a bit for each null among up to 64 slots, of a page that has some. */
  long nulls(int from, int to) {
    long bits = 0;
    for (int slot = from; slot < to; slot++) {
      bits |= (1L - isDefined(slot)) << (slot - from);
    }
    return bits;
  }

  /** Returns 0 for each slot that starts a row of a nested column. */
  int[] repetitionLevels() {
    return repetitions;
  }

  /** Returns the slots of a type of up to 32 bits, with 0 for a null. */
  int[] ints() {
    return values.ints();
  }

  /** Returns the slots of a type of 64 bits, with 0 for a null. */
  long[] longs() {
    return values.longs();
  }

  /** Returns what the slots of a type of bytes refer to. */
  ParquetArray entries() {
    return entries;
  }

  /** Returns whether the entries are the chunk's dictionary, and not this page's own. */
  boolean hasDictionary() {
    return entries.equals(dictionary);
  }

  /** Returns each slot's position among the entries, or {@link #NULL}. */
  int[] positions() {
    return positions;
  }

  void readDictionary(byte[] data, int length, int count) {
    dictionary = new ParquetArray(column);
    byte[] kept = values.form() == Form.BYTES ? Arrays.copyOf(data, length) : data;
    dictionary.decode(Encoding.PLAIN, kept, 0, length, count);
  }

  /** Starts a page of so many slots, none of which is null until the levels say so. */
  void start(int slots) {
    size = slots;
    present = slots;
  }

  void readRepetitions(byte[] data, int from, int to) {
    repetitions = withRoom(repetitions);
    new ParquetRuns(data, from, to, bits(column.maxRepetitionLevel())).read(repetitions, size);
  }

  void readDefinitions(byte[] data, int from, int to) {
    ParquetRuns runs = new ParquetRuns(data, from, to, bits(definedLevel));
    if (!runs.startsWith(definedLevel, size)) {
      definitions = withRoom(definitions);
      runs.read(definitions, size);
      present = countPresent();
    }
  }

  void readValues(Encoding encoding, byte[] data, int from, int to) {
    boolean coded = encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY;
    positions = coded || values.form() == Form.BYTES ? withRoom(positions) : positions;
    values.reserve(size);
    entries = coded && dictionary != null ? dictionary : values;
    if (!coded) {
      values.decode(encoding, data, from, to, present);
    } else if (present > 0) {
      check(hasDictionary(), "a page refers to a dictionary that is not there");
      new ParquetRuns(data, from + 1, to, data[from]).read(positions, present);
    }
    if (values.form() == Form.BYTES) {
      if (coded) {
        check(allBelow(entries.count()), "a code is not in the dictionary");
      } else {
        numberPositions();
      }
      spread(positions, NULL);
      return;
    }
    if (coded) {
      values.gather(entries, positions, present);
    }
    if (values.form() == Form.INTS) {
      spread(values.ints(), 0);
    } else {
      spread(values.longs());
    }
  }

  private int[] withRoom(int[] array) {
    return array.length < size ? new int[size] : array;
  }

  private int countPresent() {
    int count = 0;
    for (int i = 0; i < size; i++) {
      count += isDefined(i);
    }
    return count;
  }

  /** Returns 1 or 0, without the branch that scattered nulls would defeat. */
  private int isDefined(int slot) {
    return ((definitions[slot] ^ definedLevel) - 1) >>> 31;
  }

  private boolean allBelow(int limit) {
    int signs = 0;
    for (int i = 0; i < present; i++) {
      signs |= positions[i] | (limit - 1 - positions[i]);
    }
    return signs >= 0;
  }

  private void numberPositions() {
    for (int i = 0; i < present; i++) {
      positions[i] = i;
    }
  }

  /** Moves the values to their slots, from the last down to the first null. */
  private void spread(int[] slots, int filler) {
    for (int slot = size - 1, left = present; left <= slot; slot--) {
      int defined = isDefined(slot);
      left -= defined;
      slots[slot] = (slots[left] & -defined) | (filler & (defined - 1));
    }
  }

  private void spread(long[] slots) {
    for (int slot = size - 1, left = present; left <= slot; slot--) {
      int defined = isDefined(slot);
      left -= defined;
      slots[slot] = slots[left] & -defined;
    }
  }

  private static int bits(int maxLevel) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(maxLevel);
  }
}
