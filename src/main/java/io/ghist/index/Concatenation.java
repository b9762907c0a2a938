package io.ghist.index;

import static java.util.Objects.requireNonNull;

import io.ghist.data.Categories;
import io.ghist.data.HostColumn;
import io.ghist.support.Internal;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Puts the rows of indexes of one form after each other, without copying their bins. */
@Internal
public final class Concatenation {
  private final List<GHistIndexMatrix.Chunk> chunks = new ArrayList<>();
  private final Map<Carried, List<HostColumn>> carried = new EnumMap<>(Carried.class);
  private BinnedIndex.@Nullable Contents first;
  private long rows;

  /** Appends an index, which must stay open. The first one's hit counts become those of all. */
  public void add(GHistIndexMatrix part) {
    if (first == null) {
      first = part.contents();
    } else {
      first.hits().add(part.contents().hits());
    }
    for (GHistIndexMatrix.Chunk chunk : part.chunks()) {
      chunks.add(new GHistIndexMatrix.Chunk(rows, chunk.rows(), chunk.bins(), chunk.rowPointers()));
      rows += chunk.rows();
    }
    part.contents()
        .carried()
        .forEach(
            (role, column) -> carried.computeIfAbsent(role, _ -> new ArrayList<>()).add(column));
  }

  /** Returns all rows under some cuts, as an index that takes over an arena. */
  public GHistIndexMatrix index(HistogramCuts cuts, Arena arena) {
    Map<Carried, HostColumn> joined = new EnumMap<>(Carried.class);
    carried.forEach((role, columns) -> joined.put(role, join(columns, arena)));
    return new GHistIndexMatrix(
        new BinnedIndex.Contents(cuts, rows, requireNonNull(first).storage(), first.hits(), joined),
        chunks,
        arena);
  }

  private static HostColumn join(List<HostColumn> parts, Arena arena) {
    HostColumn first = parts.getFirst();
    return first.meaning() instanceof Categories
        ? Categories.inOrderOfTexts(parts, arena)
        : new HostColumn(
                first.name(),
                first.type(),
                parts.stream().flatMap(part -> part.chunks().stream()).toList())
            .meaning(first.meaning());
  }
}
