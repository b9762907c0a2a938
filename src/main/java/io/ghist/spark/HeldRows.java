package io.ghist.spark;

import io.ghist.parts.Block;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/** Copies of the rows that wait for their bins, in one array that every batch reuses. */
final class HeldRows implements Window {
  /** Up to here the array grows in one step, since every partition starts a new one. */
  private static final int SMALL = 8 << 20;

  private final Iterator<InternalRow> source;
  private final long batchBytes;
  private final StructType schema;
  private final UnsafeRow view;
  private @Nullable UnsafeProjection toUnsafe;
  private byte[] bytes = new byte[1 << 18];
  private int[] starts = new int[1 << 10];
  private int rows;

  HeldRows(Iterator<InternalRow> source, StructType schema, long batchBytes) {
    this.source = source;
    this.batchBytes = batchBytes;
    this.schema = schema;
    view = new UnsafeRow(schema.size());
  }

  @Override
  public List<Block> advance(Cells cells) {
    rows = 0;
    List<Block> blocks = new ArrayList<>();
    for (boolean more = source.hasNext(); more; ) {
      InternalRow next = source.next();
      cells.add(next);
      add(next);
      more = bytes() < batchBytes && source.hasNext();
      if (!more || cells.isFull()) {
        blocks.add(more ? cells.take() : cells.lend());
      }
    }
    return blocks;
  }

  @Override
  public InternalRow get(int row) {
    view.pointTo(
        bytes, (long) Platform.BYTE_ARRAY_OFFSET + starts[row], starts[row + 1] - starts[row]);
    return view;
  }

  private int bytes() {
    return starts[rows];
  }

  private void add(InternalRow row) {
    UnsafeRow flat = row instanceof UnsafeRow unsafe ? unsafe : flatten(row);
    int end = Math.addExact(bytes(), flat.getSizeInBytes());
    if (end > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(end, bytes.length < SMALL ? SMALL : 2 * bytes.length));
    }
    if (rows + 1 == starts.length) {
      starts = Arrays.copyOf(starts, 2 * starts.length);
    }
    flat.writeToMemory(bytes, (long) Platform.BYTE_ARRAY_OFFSET + bytes());
    starts[++rows] = end;
  }

  private UnsafeRow flatten(InternalRow row) {
    if (toUnsafe == null) {
      toUnsafe = UnsafeProjection.create(schema);
    }
    return toUnsafe.apply(row);
  }
}
