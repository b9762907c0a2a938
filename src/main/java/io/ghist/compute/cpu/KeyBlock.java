package io.ghist.compute.cpu;

import io.ghist.compute.Counts;
import io.ghist.compute.Fingerprint;
import io.ghist.compute.Grid;
import io.ghist.compute.SortedColumn;
import io.ghist.compute.SortedKeys;
import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.KeyRange;
import io.ghist.data.ValueType;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * A run of one column's rows as keys and grid slots, small enough for the first-level cache.
 *
 * <p>This is the only class of the back end that knows column types. Its loops run over plain
 * arrays without branches, which the JIT turns into vector instructions. Keys that fit stay in an
 * {@code int[]}, where twice as many fit a vector.
 */
final class KeyBlock {
  static final int ROWS = 2048;

  private static final ThreadLocal<KeyBlock> PER_THREAD = ThreadLocal.withInitial(KeyBlock::new);

  /** Spreads the absent over several slots, as increments of one counter wait for each other. */
  private static final int[] SPREAD = new int[ROWS];

  static {
    Arrays.setAll(SPREAD, i -> i % Counts.SPARE);
  }

  /** Each row's slot, after {@link #locate}. */
  final int[] slots = new int[ROWS];

  /** Each row's weight, if {@link #load} was given weights. */
  final long[] weights = new long[ROWS];

  /** The rows that a {@link Lookup} set aside. */
  final int[] flagged = new int[ROWS];

  private final byte[] bytes = new byte[ROWS];
  private final short[] shorts = new short[ROWS];
  private final int[] ints = new int[ROWS];
  private final long[] longs = new long[ROWS];
  private final long[] validity = new long[ROWS / 64];
  private final int[] absent = new int[ROWS];
  private int size;
  private boolean wide;
  private boolean anyAbsent;
  private long fingerprint;

  private KeyBlock() {}

  /** Returns this thread's block, which the caller may use until it next waits for other tasks. */
  static KeyBlock get() {
    return PER_THREAD.get();
  }

  /** Reads up to {@link #ROWS} rows. Missing entries are absent, and so are rows of weight zero. */
  void load(Span span, long first, int count) {
    HostColumn column = span.column();
    HostColumn rowWeights = span.weights();
    long row = span.from() + first;
    ColumnType type = column.type();
    size = count;
    wide = type.hasWideKeys();
    anyAbsent = false;
    column.copyValues(row, count, staging(type));
    if (decode(type)) {
      markNaNs(type.keys().high());
    }
    if (!span.missing().isEmpty()) {
      markKeys(span.missing());
    }
    if (column.mayHaveNulls()) {
      column.copyValidity(row, count, validity);
      markNulls();
    }
    fingerprint = span.watched() ? fingerprint(row, column) : 0;
    if (rowWeights != null) {
      rowWeights.copyValues(row, count, MemorySegment.ofArray(weights));
      markWeightless();
    }
  }

  int size() {
    return size;
  }

  /** Returns the {@link Fingerprint} of the rows, or 0 if their span is not watched. */
  long fingerprint() {
    return fingerprint;
  }

  private long fingerprint(long row, HostColumn column) {
    long ofKeys = wide ? Fingerprint.of(longs, size, row) : Fingerprint.of(ints, size, row);
    boolean flagged = anyAbsent && column.mayHaveNulls();
    return ofKeys + (flagged ? Fingerprint.ofFlags(absent, size, row) : 0);
  }

  long key(int i) {
    return wide ? longs[i] : ints[i];
  }

  boolean isAbsent(int i) {
    return anyAbsent && absent[i] != 0;
  }

  /** Appends the keys that are not absent to a column, with their weights if asked. */
  void appendPresent(SortedColumn column, boolean weighted) {
    long[] keys = column.keys();
    int start = column.size();
    if (wide) {
      System.arraycopy(longs, 0, keys, start, size);
    } else {
      int[] narrow = ints;
      for (int i = 0, end = size; i < end; i++) {
        keys[start + i] = narrow[i];
      }
    }
    if (weighted) {
      System.arraycopy(weights, 0, column.weights(), start, size);
      dropAbsent(column.weights(), start);
    }
    column.grow(anyAbsent ? dropAbsent(keys, start) : size);
  }

  /** Closes the gaps of the absent among the block's items, and returns how many are left. */
  private int dropAbsent(long[] items, int start) {
    int kept = 0;
    for (int i = 0; i < size; i++) {
      items[start + kept] = items[start + i];
      kept += absent[i] + 1;
    }
    return kept;
  }

  /** Sets each slot to the number of cuts that are at most its key, or past the last if absent. */
  void search(long[] cuts) {
    if (wide) {
      SortedKeys.countEach(cuts, longs, size, slots);
    } else {
      SortedKeys.countEach(cuts, ints, size, slots);
    }
    if (anyAbsent) {
      moveAbsent(absent, cuts.length + 1, slots, size);
    }
  }

  /**
   * Fills {@link #slots}. Absent entries get one of {@link Counts#SPARE} slots after the grid's.
   */
  void locate(Grid grid) {
    int base = 0;
    for (int p = 0; p < grid.pieces(); p++) {
      base -= (int) grid.piece(p).floor();
    }
    int done = 0;
    if (!wide && grid.pieces() >= 2) {
      // Floats of both signs take two pieces, and one loop over both spares two over the slots.
      setSteps(ints, base, grid.piece(done++), grid.piece(done++), slots, size);
    } else {
      Arrays.fill(slots, 0, size, base);
    }
    for (int p = done; p < grid.pieces(); p++) {
      Grid.Piece piece = grid.piece(p);
      if (wide) {
        addSteps(longs, piece.shift(), piece.floor(), piece.ceiling(), slots, size);
      } else {
        addSteps(ints, piece.shift(), (int) piece.floor(), (int) piece.ceiling(), slots, size);
      }
    }
    if (anyAbsent) {
      moveAbsent(absent, grid.slots(), slots, size);
    }
  }

  /** Adds the low bits of each key to its slot, and keeps what lies above those bits. */
  void carry(int bits) {
    int[] slots = this.slots;
    int mask = (1 << bits) - 1;
    if (wide) {
      long[] keys = longs;
      for (int i = 0, end = size; i < end; i++) {
        slots[i] = (slots[i] + ((int) keys[i] & mask)) >> bits;
      }
    } else {
      int[] keys = ints;
      for (int i = 0, end = size; i < end; i++) {
        slots[i] = (slots[i] + (keys[i] & mask)) >> bits;
      }
    }
  }

  private MemorySegment staging(ColumnType type) {
    return switch (type.bytes()) {
      case 1 -> MemorySegment.ofArray(bytes);
      case 2 -> MemorySegment.ofArray(shorts);
      case 4 -> MemorySegment.ofArray(ints);
      default -> MemorySegment.ofArray(longs);
    };
  }

  /** Turns the staged values into keys, and returns whether any is NaN. */
  private boolean decode(ColumnType type) {
    switch (type) {
      case INT8 -> widen(bytes, -1, ints, size);
      case UINT8 -> widen(bytes, 0xFF, ints, size);
      case INT16 -> widen(shorts, -1, ints, size);
      case UINT16 -> widen(shorts, 0xFFFF, ints, size);
      case INT32, INT64 -> {}
      case UINT32 -> widenUnsigned(ints, longs, size);
      case UINT64 -> flipSigns(longs, size);
      case FLOAT16 -> {
        widenHalves(shorts, ints, size);
        return floatKeys(ints, size);
      }
      case FLOAT32 -> {
        return floatKeys(ints, size);
      }
      case FLOAT64 -> {
        return doubleKeys(longs, size);
      }
    }
    return false;
  }

  private int[] absent() {
    if (!anyAbsent) {
      Arrays.fill(absent, 0, size, 0);
      anyAbsent = true;
    }
    return absent;
  }

  private void markNaNs(long infinity) {
    int[] absent = absent();
    if (wide) {
      for (int i = 0; i < size; i++) {
        absent[i] |= (int) ((infinity - Math.abs(longs[i])) >> 63);
      }
    } else {
      for (int i = 0; i < size; i++) {
        absent[i] |= ((int) infinity - Math.abs(ints[i])) >> 31;
      }
    }
  }

  private void markKeys(KeyRange range) {
    int[] absent = absent();
    long low = range.low();
    long span = range.high() - low;
    for (int i = 0; i < size; i++) {
      long offset = key(i) - low;
      absent[i] |= (int) (~(offset | (span - offset)) >> 63);
    }
  }

  private void markNulls() {
    for (int word = 0; word * 64 < size; word++) {
      long nulls = ~validity[word];
      if (nulls != 0) {
        int[] absent = absent();
        for (; nulls != 0; nulls &= nulls - 1) {
          absent[word * 64 + Long.numberOfTrailingZeros(nulls)] = -1;
        }
      }
    }
  }

  private void markWeightless() {
    int[] absent = absent();
    for (int i = 0; i < size; i++) {
      absent[i] |= (int) ((weights[i] - 1) >> 63);
    }
  }

  private static void widen(byte[] values, int mask, int[] keys, int size) {
    for (int i = 0; i < size; i++) {
      keys[i] = values[i] & mask;
    }
  }

  private static void widen(short[] values, int mask, int[] keys, int size) {
    for (int i = 0; i < size; i++) {
      keys[i] = values[i] & mask;
    }
  }

  private static void widenUnsigned(int[] values, long[] keys, int size) {
    for (int i = 0; i < size; i++) {
      keys[i] = Integer.toUnsignedLong(values[i]);
    }
  }

  private static void widenHalves(short[] halves, int[] bits, int size) {
    for (int i = 0; i < size; i++) {
      bits[i] = Float.floatToRawIntBits(Float.float16ToFloat(halves[i]));
    }
  }

  private static void flipSigns(long[] values, int size) {
    for (int i = 0; i < size; i++) {
      values[i] ^= Long.MIN_VALUE;
    }
  }

  private static boolean floatKeys(int[] values, int size) {
    int beyondInfinity = 0;
    for (int i = 0; i < size; i++) {
      beyondInfinity |= 0x7F80_0000 - (values[i] & Integer.MAX_VALUE);
      values[i] = ValueType.floatKey(values[i]);
    }
    return beyondInfinity < 0;
  }

  private static boolean doubleKeys(long[] values, int size) {
    long beyondInfinity = 0;
    for (int i = 0; i < size; i++) {
      beyondInfinity |= 0x7FF0_0000_0000_0000L - (values[i] & Long.MAX_VALUE);
      values[i] = ValueType.doubleKey(values[i]);
    }
    return beyondInfinity < 0;
  }

  private static void setSteps(
      int[] keys, int base, Grid.Piece a, Grid.Piece b, int[] sums, int size) {
    int shiftA = a.shift();
    int floorA = (int) a.floor();
    int ceilingA = (int) a.ceiling();
    int shiftB = b.shift();
    int floorB = (int) b.floor();
    int ceilingB = (int) b.ceiling();
    for (int i = 0; i < size; i++) {
      sums[i] =
          base + step(keys[i], shiftA, floorA, ceilingA) + step(keys[i], shiftB, floorB, ceilingB);
    }
  }

  private static int step(int key, int shift, int floor, int ceiling) {
    return Math.min(Math.max(key >> shift, floor), ceiling);
  }

  private static void addSteps(
      int[] keys, int shift, int floor, int ceiling, int[] sums, int size) {
    for (int i = 0; i < size; i++) {
      sums[i] += step(keys[i], shift, floor, ceiling);
    }
  }

  private static void addSteps(
      long[] keys, int shift, long floor, long ceiling, int[] sums, int size) {
    for (int i = 0; i < size; i++) {
      sums[i] += (int) Math.min(Math.max(keys[i] >> shift, floor), ceiling);
    }
  }

  private static void moveAbsent(int[] absent, int firstSpare, int[] slots, int size) {
    for (int i = 0; i < size; i++) {
      slots[i] = (slots[i] & ~absent[i]) | ((firstSpare + SPREAD[i]) & absent[i]);
    }
  }
}
