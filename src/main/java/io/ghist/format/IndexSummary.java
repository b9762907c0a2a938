package io.ghist.format;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.ghist.data.HostColumn;
import io.ghist.data.MissingValue;
import io.ghist.data.ValueType;
import io.ghist.index.FeatureCuts;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HistogramCuts;
import io.ghist.index.Layout;
import io.ghist.support.Sizes;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The part of an index file that is not per row. It is binary, since millions of cuts would be slow
 * as text. Every number is an int64, and a text is its length and its UTF-8, padded to 8 bytes.
 *
 * <pre>
 * rows, bits, features
 * text         the layout
 * text         the missing value, the label's name, the weight's name; length -1 for none
 * per feature  text name, text type, bins, the keys of its cuts, its hit counts
 * </pre>
 */
record IndexSummary(
    long rows,
    int bits,
    HistogramCuts cuts,
    long[][] hitCounts,
    @Nullable String label,
    @Nullable String weight) {

  static void write(GHistIndexMatrix index, Sink sink) throws IOException {
    Writer out = new Writer(sink);
    out.numbers(index.rows(), index.bits(), index.features());
    out.text(index.layout().toString());
    out.text(index.cuts().missing().map(Number::toString).orElse(null));
    out.text(index.label().map(HostColumn::name).orElse(null));
    out.text(index.weight().map(HostColumn::name).orElse(null));
    for (int f = 0; f < index.features(); f++) {
      FeatureCuts feature = index.cuts().feature(f);
      out.text(feature.name());
      out.text(feature.type().toString());
      out.numbers(feature.bins());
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
    if (!in.name().equals(Layout.DENSE.toString()) || (bits != 8 && bits != 16 && bits != 32)) {
      throw new IllegalArgumentException("unknown layout or width");
    }
    String missing = in.text();
    String label = in.text();
    String weight = in.text();
    List<FeatureCuts> features = new ArrayList<>();
    List<long[]> hits = new ArrayList<>();
    for (long f = 0; f < count; f++) {
      String name = in.name();
      ValueType type = ValueType.parse(in.name());
      long bins = in.number();
      features.add(new FeatureCuts(name, type, in.numbers(bins - 1)));
      hits.add(in.numbers(bins));
    }
    HistogramCuts cuts =
        new HistogramCuts(features, missing == null ? null : MissingValue.parse(missing));
    return new IndexSummary(rows, bits, cuts, hits.toArray(long[][]::new), label, weight);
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
