package io.ghist.parts;

import io.ghist.data.HostColumn;
import java.io.Serializable;
import java.lang.foreign.MemorySegment;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A few megabytes of consecutive rows, by column. It is small so that a cache can count and evict
 * it, and made of flat arrays so that it goes to disk and back at the speed of a copy.
 *
 * @param cells the values of all fields
 * @param starts where each field starts in {@code cells}
 * @param validity each field's bitmap, or null if it has no nulls
 * @param texts what the numbers of each text field stand for in this block
 */
public record Block(
    Stamp stamp,
    byte[] cells,
    int[] starts,
    long[] @Nullable [] validity,
    List<List<String>> texts,
    Vectors vectors)
    implements Serializable {
  /** Returns a block without rows, whose vectors, if it has a column of them, are of some size. */
  public static Block empty(Heading heading, int width) {
    int fields = heading.fields().size();
    return new Block(
        Stamp.EMPTY,
        new byte[0],
        new int[fields],
        new long[fields][],
        Collections.nCopies(fields, List.of()),
        heading.vector() == null
            ? Vectors.NONE
            : new Vectors(width, new int[0], new int[0], new double[0]));
  }

  /** Returns this block with the hash of its rows, which one that is read only once can spare. */
  public Block stamped(Heading heading) {
    return new Block(
        new Stamp(rows(), RowHashes.sum(heading, this)), cells, starts, validity, texts, vectors);
  }

  public int rows() {
    return (int) stamp.rows();
  }

  /** Returns about how much memory the numbers take. */
  public long bytes() {
    return cells.length + vectors.bytes();
  }

  /** Returns about how much memory the texts take. */
  long textBytes() {
    return texts.stream()
        .flatMap(List::stream)
        .mapToLong(text -> Character.BYTES * (text.length() + 1L))
        .sum();
  }

  HostColumn.Chunk chunk(int field) {
    long[] bitmap = validity[field];
    return new HostColumn.Chunk(
        rows(),
        MemorySegment.ofArray(cells).asSlice(starts[field]),
        bitmap == null ? null : MemorySegment.ofArray(bitmap));
  }
}
