package io.ghist.parts;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import io.ghist.data.Categories;
import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import java.io.Serializable;
import java.lang.foreign.MemorySegment;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One numbering of a column's texts, for blocks that each have their own. */
public final class Dictionary implements Serializable {
  private static final long serialVersionUID = 1;

  private record Lookup(Categories categories, Map<String, Integer> numbers) {}

  private final String[] texts;

  /** Made once on each machine that needs it. */
  private transient @Nullable Lookup lookup;

  Dictionary(Collection<String> distinct) {
    texts = distinct.toArray(String[]::new);
  }

  /** Returns a text field of some blocks as one column in this numbering. */
  HostColumn column(String name, int field, List<Block> blocks) {
    Lookup known = lookup();
    List<HostColumn.Chunk> chunks =
        blocks.stream().map(block -> renumber(name, field, block, known.numbers)).toList();
    return new HostColumn(name, ColumnType.INT32, chunks).meaning(known.categories);
  }

  private static HostColumn.Chunk renumber(
      String name, int field, Block block, Map<String, Integer> known) {
    List<String> own = block.texts().get(field);
    // A null holds 0, even in a block without texts.
    int[] numbers = new int[own.size() + 1];
    for (int i = 0; i < own.size(); i++) {
      Integer number = known.get(own.get(i));
      if (number == null) {
        throw Stamps.changed("column '" + name + "'");
      }
      numbers[i] = number;
    }
    HostColumn.Chunk chunk = block.chunk(field);
    int[] codes = new int[block.rows()];
    MemorySegment.copy(chunk.values(), JAVA_INT_UNALIGNED, 0, codes, 0, codes.length);
    for (int row = 0; row < codes.length; row++) {
      codes[row] = numbers[codes[row]];
    }
    return new HostColumn.Chunk(codes.length, MemorySegment.ofArray(codes), chunk.validity());
  }

  private synchronized Lookup lookup() {
    if (lookup == null) {
      Map<String, Integer> numbers = HashMap.newHashMap(texts.length);
      for (String text : texts) {
        numbers.put(text, numbers.size());
      }
      lookup = new Lookup(new Categories(List.of(texts), false), numbers);
    }
    return lookup;
  }
}
