package io.ghist.format;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.ghist.data.Absent;
import io.ghist.data.Categories;
import io.ghist.data.HostColumn;
import io.ghist.data.Meaning;
import io.ghist.data.Unit;
import io.ghist.data.ValueType;
import io.ghist.index.BinnedIndex;
import io.ghist.index.Blanks;
import io.ghist.index.Carried;
import io.ghist.index.FeatureCuts;
import io.ghist.index.HistogramCuts;
import io.ghist.index.Layout;
import io.ghist.index.SparseCodes;
import io.ghist.index.Storage;
import io.ghist.support.Job;
import io.ghist.support.Sizes;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The part of an index file that is not per row. It is binary, since millions of cuts would be slow
 * as text. Every number is an int64, and a text is its length and its UTF-8, padded to 8 bytes.
 *
 * <pre>
 * rows, bits, features
 * text         the layout, the meaning of an absent entry
 * text         the missing value; length -1 for none
 * per role     text name of the label, weight or group, or none; if there is one, its meaning
 * per feature  text name, text type, meaning, the keys of its cuts, unstored bin, hit counts
 *
 * meaning      text unit, or "categorical" and then a flag, a count and so many texts
 * keys         a count and so many keys
 * </pre>
 */
record IndexSummary(
    long rows,
    Storage storage,
    HistogramCuts cuts,
    long[][] hitCounts,
    Map<Carried, Heading> carried) {

  private static final long TASK_BYTES = 1 << 20;

  /** What the Arrow schema does not say of a carried column. */
  record Heading(String name, Meaning meaning) {}

  static void write(BinnedIndex.Contents index, Sink sink) throws IOException {
    Writer out = new Writer(sink);
    out.numbers(index.rows(), index.storage().bits(), index.features());
    out.text(index.storage().layout().toString());
    out.text(index.cuts().absent().toString());
    out.text(index.cuts().blanks().missing());
    for (Carried role : Carried.values()) {
      HostColumn column = index.carried().get(role);
      out.text(column == null ? null : column.name());
      if (column != null) {
        out.meaning(column.meaning());
      }
    }
    for (int f = 0; f < index.features(); f++) {
      FeatureCuts feature = index.cuts().feature(f);
      out.text(feature.name());
      out.text(feature.type().toString());
      // For a feature the flag of its categories says whether it has a bin for others.
      out.meaning(
          feature.isCategorical()
              ? new Categories(feature.categories(), feature.otherBin().isPresent())
              : feature.unit());
      long[] keys = feature.keysFor(feature.type().widest(), feature.unit());
      out.numbers(keys.length);
      out.numbers(keys);
      out.numbers(index.unstoredBin(f));
      out.numbers(index.hits().bins()[f]);
    }
    out.flush();
  }

  /** Throws some runtime exception if the bytes are no summary. */
  static IndexSummary read(MemorySegment bytes, Job job) {
    Reader in = new Reader(bytes);
    long rows = in.number();
    int bits = (int) in.number();
    long count = in.number();
    Layout layout = Layout.valueOf(in.name().toUpperCase(Locale.ROOT));
    if (bits != 8 && bits != 16 && bits != 32) {
      throw new IllegalArgumentException("unknown width");
    }
    Absent absent = Absent.parse(in.name());
    String missing = in.text();
    Map<Carried, Heading> carried = new EnumMap<>(Carried.class);
    for (Carried role : Carried.values()) {
      Optional.ofNullable(in.text())
          .ifPresent(name -> carried.put(role, new Heading(name, in.meaning())));
    }
    List<Entry> entries = new ArrayList<>();
    for (long f = 0; f < count; f++) {
      entries.add(Entry.read(in));
    }
    FeatureCuts[] features = new FeatureCuts[entries.size()];
    long[][] hits = new long[features.length][];
    int[] unstored = new int[features.length];
    job.forEachInBatches(
        features.length,
        Math.clamp(features.length * TASK_BYTES / bytes.byteSize(), 1, Integer.MAX_VALUE),
        f -> {
          features[f] = entries.get(f).cuts.get();
          hits[f] = entries.get(f).hits.toArray(JAVA_LONG_UNALIGNED);
          unstored[f] = entries.get(f).unstored;
        });
    HistogramCuts cuts = new HistogramCuts(Arrays.asList(features), Blanks.parse(missing, absent));
    SparseCodes codes = layout == Layout.SPARSE ? new SparseCodes(cuts, unstored) : null;
    return new IndexSummary(rows, new Storage(bits, codes), cuts, hits, carried);
  }

  /** A feature whose lists of numbers are still in the file, for any thread to copy. */
  private record Entry(Supplier<FeatureCuts> cuts, int unstored, MemorySegment hits) {
    static Entry read(Reader in) {
      String name = in.name();
      ValueType type = ValueType.parse(in.name());
      Meaning meaning = in.meaning();
      long count = in.number();
      MemorySegment keys = in.numbers(count);
      int unstored = Math.toIntExact(in.number());
      return switch (meaning) {
        case Categories texts -> {
          FeatureCuts cuts = new FeatureCuts(name, texts.texts(), texts.ordered());
          yield new Entry(() -> cuts, unstored, in.numbers(cuts.bins()));
        }
        case Unit unit ->
            new Entry(
                () -> new FeatureCuts(name, type, unit, keys.toArray(JAVA_LONG_UNALIGNED)),
                unstored,
                in.numbers(count + 1));
      };
    }
  }

  private static final class Writer {
    private final Sink sink;
    private final long[] pending = new long[1 << 12];
    private int size;

    Writer(Sink sink) {
      this.sink = sink;
    }

    void numbers(long... values) throws IOException {
      for (int done = 0, count; done < values.length; done += count, size += count) {
        if (size == pending.length) {
          flush();
        }
        count = Math.min(values.length - done, pending.length - size);
        System.arraycopy(values, done, pending, size, count);
      }
    }

    void text(@Nullable String text) throws IOException {
      byte[] bytes = text == null ? new byte[0] : text.getBytes(UTF_8);
      long[] words = new long[Math.ceilDiv(bytes.length, Long.BYTES)];
      MemorySegment.ofArray(words).copyFrom(MemorySegment.ofArray(bytes));
      numbers(text == null ? -1 : bytes.length);
      numbers(words);
    }

    void meaning(Meaning meaning) throws IOException {
      if (meaning instanceof Categories categories) {
        text(FeatureCuts.CATEGORICAL);
        numbers(categories.ordered() ? 1 : 0, categories.texts().size());
        for (String category : categories.texts()) {
          text(category);
        }
      } else {
        text(meaning.toString());
      }
    }

    void flush() throws IOException {
      sink.write(MemorySegment.ofArray(pending).asSlice(0, (long) size * Long.BYTES));
      size = 0;
    }
  }

  private static final class Reader {
    private final MemorySegment bytes;
    private long at;

    Reader(MemorySegment bytes) {
      this.bytes = bytes;
    }

    long number() {
      return numbers(1).get(JAVA_LONG_UNALIGNED, 0);
    }

    MemorySegment numbers(long count) {
      return take(Math.multiplyExact(count, Long.BYTES));
    }

    @Nullable String text() {
      long length = number();
      return length == -1 ? null : new String(take(length).toArray(JAVA_BYTE), UTF_8);
    }

    String name() {
      return Objects.requireNonNull(text());
    }

    Meaning meaning() {
      String kind = name();
      if (!kind.equals(FeatureCuts.CATEGORICAL)) {
        return Unit.parse(kind);
      }
      boolean flag = number() != 0;
      return new Categories(Stream.generate(this::name).limit(number()).toList(), flag);
    }

    private MemorySegment take(long length) {
      MemorySegment taken = bytes.asSlice(at, length);
      at += Sizes.align(length, Long.BYTES);
      return taken;
    }
  }
}
