package io.ghist.parts;

import static java.util.Objects.requireNonNull;

import io.ghist.data.Categories;
import io.ghist.quantile.Weights;
import io.ghist.support.GHistException;
import io.ghist.support.Job;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What the first pass finds: all that the parts must agree on before their answers can add up. */
public final class Census implements Sum<Census> {
  private static final long serialVersionUID = 1;

  /** About what the texts of one column, or the entry counts of the widest vectors, can take. */
  private static final long LIST_BYTES = 32 << 20;

  private static final long PLAIN_BYTES = 1 << 10;

  private final Heading heading;
  private final TreeMap<Integer, Stamp> stamps = new TreeMap<>();
  private final HashMap<Integer, HashSet<String>> texts = new HashMap<>();
  private Weights.Summary weights = Weights.Summary.EMPTY;
  private int width;

  /** The rows of blocks that have an entry in every cell. */
  private long fullRows;

  /** The entries of the other blocks by feature, if there are any such blocks. */
  private @Nullable Totals entries;

  /** The blocks by part, unless some part has too many to send. */
  private @Nullable TreeMap<Integer, List<Block>> fetched = new TreeMap<>();

  private Census(Heading heading) {
    this.heading = heading;
  }

  /**
   * Reads every part, and checks the weights.
   *
   * @param withTexts whether to collect the texts of the text fields
   * @param fetchBytes a part with no more than this sends its blocks along
   */
  public static Census take(
      Parts parts, Heading heading, @Nullable String weight, boolean withTexts, long fetchBytes) {
    long lists =
        (withTexts ? heading.fields().stream().filter(Heading.Field::text).count() : 0)
            + (heading.vector() == null ? 0 : 1);
    return parts.sum(
        part -> new Census(heading).read(part, weight, withTexts, fetchBytes),
        PLAIN_BYTES + lists * LIST_BYTES + fetchBytes);
  }

  /** Returns all blocks of the table, if every part sent its own. */
  public Optional<List<Block>> blocks() {
    return Optional.ofNullable(fetched)
        .map(all -> all.values().stream().flatMap(List::stream).toList());
  }

  public Stamps stamps() {
    return new Stamps(stamps.values());
  }

  /** Returns the size of the vectors, or 0 if there are none. */
  public int width() {
    return width;
  }

  /** Returns whether any vector is sparse. */
  public boolean isSparse() {
    return entries != null;
  }

  /** Returns how many entries a feature has. */
  public long entries(int feature) {
    return fullRows + (entries == null ? 0 : entries.counts()[feature]);
  }

  public Weights.Summary weights() {
    return weights;
  }

  /** Returns one numbering for each text field. */
  public Map<Integer, Dictionary> dictionaries() {
    Map<Integer, Dictionary> dictionaries = new HashMap<>();
    texts.forEach((field, distinct) -> dictionaries.put(field, new Dictionary(distinct)));
    return dictionaries;
  }

  @Override
  public Census plus(Census other) {
    stamps.putAll(other.stamps);
    other.texts.forEach(this::addTexts);
    weights = weights.plus(other.weights);
    addWidth(other.width);
    fullRows += other.fullRows;
    if (fetched != null && other.fetched != null) {
      fetched.putAll(other.fetched);
    } else {
      fetched = null;
    }
    if (other.entries != null) {
      entries = entries == null ? other.entries : entries.plus(other.entries);
    }
    return this;
  }

  private Census read(Part part, @Nullable String weight, boolean withTexts, long fetchBytes) {
    Job job = new Job(part.site().threads(), (_, _) -> {});
    Stamp stamp =
        part.read(
            (blocks, firstRow) -> {
              blocks.forEach(block -> add(block, withTexts));
              if (firstRow == 0 && fetched != null && areWithin(blocks, fetchBytes)) {
                fetched.put(part.number(), blocks);
              } else {
                fetched = null;
              }
              if (weight != null) {
                var column = new Batch(heading, blocks).column(heading.indexOf(weight), Map.of());
                String source = "partition " + part.number();
                weights = weights.plus(new Weights(column, source, firstRow, job).summary());
              }
            });
    stamps.put(part.number(), stamp);
    return this;
  }

  private static boolean areWithin(List<Block> blocks, long limit) {
    long bytes = blocks.stream().mapToLong(Block::bytes).sum();
    return bytes <= limit && bytes + blocks.stream().mapToLong(Block::textBytes).sum() <= limit;
  }

  private void add(Block block, boolean withTexts) {
    List<Heading.Field> fields = heading.fields();
    for (int field = 0; withTexts && field < fields.size(); field++) {
      if (fields.get(field).text()) {
        addTexts(field, block.texts().get(field));
      }
    }
    Vectors vectors = block.vectors();
    addWidth(vectors.width());
    if (!vectors.isSparse()) {
      fullRows += block.rows();
      return;
    }
    if (entries == null) {
      entries = new Totals(width);
    }
    long[] counts = entries.counts();
    for (int index : vectors.indices()) {
      counts[index]++;
    }
  }

  private void addTexts(int field, Collection<String> more) {
    HashSet<String> distinct = texts.computeIfAbsent(field, _ -> new HashSet<>());
    distinct.addAll(more);
    if (distinct.size() > Categories.MAX_DISTINCT) {
      throw new GHistException(
          "column '%s' has more than %d distinct texts, too many to be categories; leave it out"
              .formatted(heading.fields().get(field).name(), Categories.MAX_DISTINCT));
    }
  }

  private void addWidth(int other) {
    if (width != 0 && other != 0 && other != width) {
      throw Vectors.uneven(requireNonNull(heading.vector()), width, other);
    }
    width = Math.max(width, other);
  }
}
