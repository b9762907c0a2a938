package io.ghist.parts;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.util.Objects.requireNonNull;

import io.ghist.data.Categories;
import io.ghist.data.HostColumn;
import io.ghist.data.TextNumbers;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns rows into blocks. Each cell takes one put, for a row so far {@code ahead} of the last
 * complete one, and {@link #endRows} completes them. Vectors come in the order of their rows.
 */
public final class BlockWriter {
  /** With an array's header this fills whole regions of the collector's heap. */
  private static final int BLOCK_BYTES = (4 << 20) - 64;

  private static final int MIN_ROWS = 16;
  private static final int MAX_ROWS = 1 << 16;
  private static final int CACHE_LINE = 64;

  private static final VarHandle SHORTS = view(short[].class);
  private static final VarHandle INTS = view(int[].class);
  private static final VarHandle LONGS = view(long[].class);

  private final List<Heading.Field> fields;
  private final int capacity;
  private final int[] starts;
  private final @Nullable VectorWriter vectors;
  private final TextNumbers[] texts;
  private byte[] cells;
  private long[] @Nullable [] validity;
  private int rows;
  private long textBytes;

  public BlockWriter(Heading heading) {
    fields = heading.fields();
    long rowBytes = fields.stream().mapToLong(field -> field.type().bytes()).sum();
    long room = BLOCK_BYTES - 2L * CACHE_LINE * fields.size();
    capacity = Math.clamp(room / Math.max(1, rowBytes), MIN_ROWS, MAX_ROWS);
    starts = startsFor(capacity);
    vectors = heading.vector() == null ? null : new VectorWriter(heading.vector());
    texts = new TextNumbers[fields.size()];
    Arrays.setAll(texts, _ -> new TextNumbers());
    cells = new byte[starts[fields.size()]];
    validity = new long[fields.size()][];
  }

  /** Returns a block of one row that holds nothing, with a sparse vector if there is any. */
  public static Block blank(Heading heading, int width) {
    BlockWriter writer = new BlockWriter(heading);
    for (int field = 0; field < heading.fields().size(); field++) {
      writer.putNull(field, 0);
    }
    if (heading.vector() != null) {
      writer.putVector(width, new int[0], new double[0]);
    }
    writer.endRows(1);
    return writer.take();
  }

  public void putByte(int field, int ahead, byte value) {
    cells[starts[field] + rows + ahead] = value;
  }

  public void putShort(int field, int ahead, short value) {
    SHORTS.set(cells, starts[field] + (rows + ahead) * Short.BYTES, value);
  }

  /** Takes an int32, or the bits of a float32. */
  public void putInt(int field, int ahead, int value) {
    INTS.set(cells, starts[field] + (rows + ahead) * Integer.BYTES, value);
  }

  /** Takes an int64, or the bits of a float64. */
  public void putLong(int field, int ahead, long value) {
    LONGS.set(cells, starts[field] + (rows + ahead) * Long.BYTES, value);
  }

  /** Takes the numbers of all rows after the last complete one, in the field's type. */
  public void putAll(int field, MemorySegment values) {
    int at = starts[field] + rows * fields.get(field).type().bytes();
    MemorySegment.copy(values, JAVA_BYTE, 0, cells, at, (int) values.byteSize());
  }

  public void putText(int field, int ahead, byte[] utf8) {
    INTS.set(
        cells,
        starts[field] + (rows + ahead) * Integer.BYTES,
        texts[field].intern(utf8, 0, utf8.length));
    textBytes += utf8.length;
  }

  public void putNull(int field, int ahead) {
    if (fields.get(field).text()) {
      // The cell may hold a number from the last block.
      INTS.set(cells, starts[field] + (rows + ahead) * Integer.BYTES, 0);
    }
    long[] bitmap = validity[field];
    if (bitmap == null) {
      bitmap = new long[Math.ceilDiv(capacity, Long.SIZE)];
      Arrays.fill(bitmap, -1);
      validity[field] = bitmap;
    }
    bitmap[(rows + ahead) / Long.SIZE] &= ~(1L << (rows + ahead));
  }

  /** Takes the row's vector, which is dense if it has no indices. */
  public void putVector(int size, int @Nullable [] indices, double[] values) {
    requireNonNull(vectors).add(size, indices, values);
  }

  public void endRows(int count) {
    rows += count;
  }

  /** Returns how many more rows fit. */
  public int room() {
    return capacity - rows;
  }

  /** Returns whether the rows must be taken before another is put. */
  public boolean isFull() {
    return rows == capacity || textBytes + (vectors == null ? 0 : vectors.bytes()) >= BLOCK_BYTES;
  }

  /** Returns the rows so far, of which there must be some, and starts anew. */
  public Block take() {
    if (rows == capacity) {
      byte[] full = cells;
      cells = new byte[cells.length];
      return finish(full, starts);
    }
    int[] takenStarts = startsFor(rows);
    byte[] taken = new byte[takenStarts[fields.size()]];
    for (int f = 0; f < fields.size(); f++) {
      System.arraycopy(
          cells, starts[f], taken, takenStarts[f], rows * fields.get(f).type().bytes());
    }
    return finish(taken, takenStarts);
  }

  /** As {@link #take} without new memory, for a block that is done with before the next put. */
  public Block lend() {
    return finish(cells, starts);
  }

  private Block finish(byte[] taken, int[] takenStarts) {
    List<List<String>> dictionaries = new ArrayList<>();
    for (int field = 0; field < texts.length; field++) {
      dictionaries.add(fields.get(field).text() ? takeTexts(field) : List.of());
    }
    Block block =
        new Block(
            new Stamp(rows, 0),
            taken,
            takenStarts,
            validity,
            dictionaries,
            vectors == null ? Vectors.NONE : vectors.take());
    validity = new long[fields.size()][];
    rows = 0;
    textBytes = 0;
    return block;
  }

  /** An odd number of cache lines per field keeps a row's stores out of one set of the cache. */
  private int[] startsFor(int count) {
    int[] found = new int[fields.size() + 1];
    for (int field = 0; field < fields.size(); field++) {
      int lines = Math.ceilDiv(count * fields.get(field).type().bytes(), CACHE_LINE) | 1;
      found[field + 1] = Math.addExact(found[field], lines * CACHE_LINE);
    }
    return found;
  }

  /** Returns what a text field's numbers stand for. A block has too few rows to have too many. */
  private List<String> takeTexts(int field) {
    HostColumn column = texts[field].column(fields.get(field).name(), List.of()).orElseThrow();
    texts[field] = new TextNumbers();
    return ((Categories) column.meaning()).texts();
  }

  private static VarHandle view(Class<?> array) {
    return MethodHandles.byteArrayViewVarHandle(array, LITTLE_ENDIAN);
  }
}
