package io.ghist.parts;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.ObjLongConsumer;

/**
 * One reading of one part.
 *
 * @param number its position among the parts
 */
public record Part(int number, Iterator<Block> blocks, Site site) {
  /** A back end gets this much at a time, which repays its tables and bounds the memory. */
  private static final long BATCH_BYTES = 128 << 20;

  /** Shows the blocks to a reader in batches, each with its first row in the part. */
  public Stamp read(ObjLongConsumer<List<Block>> reader) {
    Stamp stamp = Stamp.EMPTY;
    while (blocks.hasNext()) {
      long firstRow = stamp.rows();
      List<Block> batch = new ArrayList<>();
      for (long bytes = 0; bytes < BATCH_BYTES && blocks.hasNext(); ) {
        Block block = blocks.next();
        batch.add(block);
        bytes += block.bytes();
        stamp = stamp.plus(block.stamp());
      }
      reader.accept(batch, firstRow);
    }
    return stamp;
  }

  /** As {@link #read}, and throws at the end unless the rows are those that were first seen. */
  public void reread(Stamps first, ObjLongConsumer<List<Block>> reader) {
    if (!read(reader).equals(first.of(number))) {
      throw Stamps.changed("partition " + number);
    }
  }
}
