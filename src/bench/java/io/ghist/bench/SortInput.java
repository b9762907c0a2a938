package io.ghist.bench;

import io.ghist.compute.opencl.DeviceSort;
import io.ghist.compute.opencl.DeviceSort.Records;
import io.ghist.compute.opencl.OpenClDevice;
import io.ghist.data.ColumnType;
import io.ghist.data.DeviceBuffer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jocl.CL;

/** Keys on a device with their positions as values, on which sorts are timed and checked. */
final class SortInput implements AutoCloseable {
  /** The warm-up and the measurement each take this long, and at least {@link #MIN_RUNS} runs. */
  private static final double PHASE_MILLIS = 25;

  private static final int MIN_RUNS = 3;

  /** A buffer that sorts change, and the copy from which each run restores it. */
  private record Restorable(DeviceBuffer buffer, DeviceBuffer original) {}

  private final OpenClDevice device;
  private final ColumnType type;
  private final int count;
  private final IntToLongFunction source;
  private final List<Restorable> buffers = new ArrayList<>();
  private final DeviceBuffer keys;
  private final DeviceBuffer values;
  private final int[] keyWords;
  private final int[] positions;

  /** Takes each key's bits from its position. The type is INT32, INT64 or FLOAT32. */
  SortInput(OpenClDevice device, ColumnType type, int count, IntToLongFunction source) {
    this.device = device;
    this.type = type;
    this.count = count;
    this.source = source;
    int words = type.bytes() / Integer.BYTES;
    keyWords = fill(count * words, i -> (int) (source.applyAsLong(i / words) >> (i % words * 32)));
    positions = fill(count, i -> i);
    keys = restorable(keyWords);
    values = restorable(positions);
  }

  /** Returns well-mixed bits that depend on the number alone. */
  static long mix(long number) {
    long bits = (number + 1) * 0x9E3779B97F4A7C15L;
    bits = (bits ^ (bits >>> 32)) * 0xD6E8FEB86659FD93L;
    bits = (bits ^ (bits >>> 32)) * 0xD6E8FEB86659FD93L;
    return bits ^ (bits >>> 32);
  }

  int count() {
    return count;
  }

  int tileLength(DeviceSort sort, boolean withValues) {
    return sort.tileLength(records(withValues));
  }

  /** Times the sort of the whole list. */
  double timeList(Consumer<Records> sort, boolean withValues) {
    double millis = time(() -> sort.accept(records(withValues)));
    check(new int[] {0, count}, _ -> 0, withValues);
    return millis;
  }

  /** Times the sort of rows of one length. The last row takes what is left. */
  double timeRows(DeviceSort sort, int length, boolean withValues) {
    int rows = Math.ceilDiv(count, length);
    int[] pointers = fill(rows + 1, row -> (int) Math.min((long) row * length, count));
    try (DeviceBuffer onDevice = device.upload(MemorySegment.ofArray(pointers))) {
      double millis = time(() -> sort.sortRows(onDevice, rows, records(withValues)));
      check(pointers, i -> i / length, withValues);
      return millis;
    }
  }

  /** Times the conversion to CSR, with the keys as columns and a random row for each. */
  double timeCoo(DeviceSort sort, int rows) {
    IntUnaryOperator rowOf = i -> Math.floorMod(mix(~i), rows);
    DeviceBuffer rowIndices = restorable(fill(count, rowOf));
    double millis = time(() -> sort.cooToCsr(rowIndices, rows, records(true)).close());
    restore();
    int[] pointers = new int[rows + 1];
    try (DeviceBuffer made = sort.cooToCsr(rowIndices, rows, records(true))) {
      made.read(0, MemorySegment.ofArray(pointers));
    }
    check(pointers, rowOf, true);
    return millis;
  }

  @Override
  public void close() {
    for (Restorable pair : buffers) {
      pair.buffer.close();
      pair.original.close();
    }
  }

  private static int[] fill(int count, IntUnaryOperator word) {
    int[] words = new int[count];
    Arrays.parallelSetAll(words, word);
    return words;
  }

  private DeviceBuffer restorable(int[] words) {
    DeviceBuffer original = device.upload(MemorySegment.ofArray(words));
    buffers.add(new Restorable(device.allocate(original.byteSize()), original));
    return buffers.getLast().buffer;
  }

  private Records records(boolean withValues) {
    Records records = Records.of(keys, type, count);
    return withValues ? records.withValues(values, Integer.BYTES) : records;
  }

  private void restore() {
    for (Restorable pair : buffers) {
      var from = OpenClDevice.handle(pair.original);
      var to = OpenClDevice.handle(pair.buffer);
      CL.clEnqueueCopyBuffer(device.queue(), from, to, 0, 0, pair.buffer.byteSize(), 0, null, null);
    }
    device.finish();
  }

  /** Returns the median milliseconds, after one run that builds the kernels and a warm-up. */
  private double time(Runnable sort) {
    var _ = lap(sort);
    var _ = laps(sort);
    List<Double> laps = laps(sort);
    return laps.stream().sorted().toList().get(laps.size() / 2);
  }

  private List<Double> laps(Runnable sort) {
    List<Double> laps = new ArrayList<>();
    for (double spent = 0;
        spent < PHASE_MILLIS || laps.size() < MIN_RUNS;
        spent += laps.getLast()) {
      laps.add(lap(sort));
    }
    return laps;
  }

  private double lap(Runnable sort) {
    restore();
    long start = System.nanoTime();
    sort.run();
    device.finish();
    return (System.nanoTime() - start) / 1e6;
  }

  /** Checks that each row ascends, and by a sum of hashes that the rows hold what they should. */
  private void check(int[] pointers, IntUnaryOperator formerRow, boolean withValues) {
    keys.read(0, MemorySegment.ofArray(keyWords));
    if (withValues) {
      values.read(0, MemorySegment.ofArray(positions));
    }
    int parts = 256;
    long difference =
        IntStream.range(0, parts)
            .parallel()
            .mapToLong(
                part -> {
                  int start = (int) ((long) count * part / parts);
                  int end = (int) ((long) count * (part + 1) / parts);
                  return checkPart(start, end, pointers, formerRow, withValues);
                })
            .sum();
    if (difference != 0) {
      throw new IllegalStateException("the sort changed the records of some row");
    }
  }

  private long checkPart(
      int start, int end, int[] pointers, IntUnaryOperator formerRow, boolean withValues) {
    int found = Arrays.binarySearch(pointers, start);
    int row = found >= 0 ? found : -found - 2;
    long difference = 0;
    for (int i = start; i < end; i++) {
      while (i >= pointers[row + 1]) {
        row++;
      }
      if (i > pointers[row] && rank(sortedKey(i - 1)) > rank(sortedKey(i))) {
        throw new IllegalStateException("row " + row + " descends at record " + i);
      }
      long formerKey =
          type == ColumnType.INT64 ? source.applyAsLong(i) : (int) source.applyAsLong(i);
      difference += hash(row, sortedKey(i), withValues ? positions[i] : 0);
      difference -= hash(formerRow.applyAsInt(i), formerKey, withValues ? i : 0);
    }
    return difference;
  }

  private long sortedKey(int i) {
    return type == ColumnType.INT64
        ? ((long) keyWords[2 * i + 1] << 32) | Integer.toUnsignedLong(keyWords[2 * i])
        : keyWords[i];
  }

  private long rank(long key) {
    return type == ColumnType.FLOAT32 && key < 0 ? key ^ Integer.MAX_VALUE : key;
  }

  private static long hash(int row, long key, int value) {
    return mix(mix(key) + ((long) row << 32) + value);
  }
}
