package io.ghist.format;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.ghist.data.Absent;
import io.ghist.data.HostColumn;
import io.ghist.data.MissingValue;
import io.ghist.data.ValueType;
import io.ghist.index.Carried;
import io.ghist.index.FeatureCuts;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HistogramCuts;
import io.ghist.index.Layout;
import io.ghist.index.SparseCodes;
import io.ghist.index.Storage;
import io.ghist.support.Sizes;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The part of an index file that is not per row. It is binary, since millions of cuts would be slow
 * as text. Every number is an int64, and a text is its length and its UTF-8, padded to 8 bytes.
 *
 * <pre>
 * rows, bits, features
 * text         the layout, the meaning of an absent entry
 * text         the missing value, the names of the label, weight and group; length -1 for none
 * per feature  text name, text type, bins, unstored bin, the keys of its cuts, its hit counts
 * </pre>
 */
record IndexSummary(
    long rows,
    Storage storage,
    HistogramCuts cuts,
    long[][] hitCounts,
    Map<Carried, String> carried) {

  static void write(GHistIndexMatrix index, Sink sink) throws IOException {
    Writer out = new Writer(sink);
    out.numbers(index.rows(), index.bits(), index.features());
    out.text(index.layout().toString());
    out.text(index.cuts().absent().toString());
    out.text(index.cuts().missing().map(Number::toString).orElse(null));
    for (Carried role : Carried.values()) {
      out.text(index.carried(role).map(HostColumn::name).orElse(null));
    }
    for (int f = 0; f < index.features(); f++) {
      FeatureCuts feature = index.cuts().feature(f);
      out.text(feature.name());
      out.text(feature.type().toString());
      out.numbers(feature.bins(), index.unstoredBin(f));
      out.numbers(feature.keysFor(feature.type().widest()));
      out.numbers(index.hitCounts(f));
    }
    out.flush();
  }

  /** Throws some runtime exception if the bytes are no summary. */
  static IndexSummary read(MemorySegment bytes) {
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
    Map<Carried, String> carried = new EnumMap<>(Carried.class);
    for (Carried role : Carried.values()) {
      Optional.ofNullable(in.text()).ifPresent(name -> carried.put(role, name));
    }
    IntStream.Builder unstored = IntStream.builder();
    List<FeatureCuts> features = new ArrayList<>();
    List<long[]> hits = new ArrayList<>();
    for (long f = 0; f < count; f++) {
      String name = in.name();
      ValueType type = ValueType.parse(in.name());
      long bins = in.number();
      unstored.add(Math.toIntExact(in.number()));
      features.add(new FeatureCuts(name, type, in.numbers(bins - 1)));
      hits.add(in.numbers(bins));
    }
    HistogramCuts cuts =
        new HistogramCuts(features, missing == null ? null : MissingValue.parse(missing), absent);
    SparseCodes codes =
        layout == Layout.SPARSE ? new SparseCodes(cuts, unstored.build().toArray()) : null;
    return new IndexSummary(
        rows, new Storage(bits, codes), cuts, hits.toArray(long[][]::new), carried);
  }

  private static final class Writer {
    private final Sink sink;
    private final ByteBuffer pending = ByteBuffer.allocate(1 << 16).order(ByteOrder.LITTLE_ENDIAN);

    Writer(Sink sink) {
      this.sink = sink;
    }

    void numbers(long... values) throws IOException {
      for (long value : values) {
        if (!pending.hasRemaining()) {
          flush();
        }
        pending.putLong(value);
      }
    }

    void text(@Nullable String text) throws IOException {
      byte[] bytes = text == null ? new byte[0] : text.getBytes(UTF_8);
      long[] words = new long[Math.ceilDiv(bytes.length, Long.BYTES)];
      MemorySegment.ofArray(words).copyFrom(MemorySegment.ofArray(bytes));
      numbers(text == null ? -1 : bytes.length);
      numbers(words);
    }

    void flush() throws IOException {
      sink.write(MemorySegment.ofBuffer(pending.flip()));
      pending.clear();
    }
  }

  private static final class Reader {
    private final MemorySegment bytes;
    private long at;

    Reader(MemorySegment bytes) {
      this.bytes = bytes;
    }

    long number() {
      return numbers(1)[0];
    }

    long[] numbers(long count) {
      return take(count * Long.BYTES).toArray(JAVA_LONG_UNALIGNED);
    }

    @Nullable String text() {
      long length = number();
      return length == -1 ? null : new String(take(length).toArray(JAVA_BYTE), UTF_8);
    }

    String name() {
      return Objects.requireNonNull(text());
    }

    private MemorySegment take(long length) {
      MemorySegment taken = bytes.asSlice(at, length);
      at += Sizes.align(length, Long.BYTES);
      return taken;
    }
  }
}
