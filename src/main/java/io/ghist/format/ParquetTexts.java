package io.ghist.format;

import dev.hardwood.internal.reader.Dictionary.ByteArrayDictionary;
import dev.hardwood.internal.reader.Page;
import io.ghist.data.Categories;
import io.ghist.data.HostColumn;
import io.ghist.data.TextNumbers;
import io.ghist.data.TextPart;
import io.ghist.support.GHistException;
import io.ghist.support.Job;
import java.lang.foreign.SegmentAllocator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns the pages of a Parquet string column into codes. Many threads may use it. */
final class ParquetTexts {

  private static final int UNSEEN = -2;

  private final String name;
  private final boolean ordered;
  private final SegmentAllocator memory;
  private final TextNumbers texts = new TextNumbers();
  private final DictionaryOrder order = new DictionaryOrder();

  ParquetTexts(String name, boolean ordered, SegmentAllocator memory) {
    this.name = name;
    this.ordered = ordered;
    this.memory = memory;
  }

  static ParquetMisfit tooMany(String name) {
    return new ParquetMisfit(
        name,
        "has more than "
            + Categories.MAX_DISTINCT
            + " distinct texts; group them into fewer categories");
  }

  List<HostColumn.Chunk> read(ParquetPages pages) {
    TextPart part = new TextPart(pages.rows(), memory);
    Codes codes = new Codes();
    pages.forEach(
        (page, _) -> {
          if (page instanceof Page.DictionaryByteArrayPage encoded) {
            addEncoded(encoded, codes.of(encoded.dictionary()), part);
          } else {
            addPlain((Page.ByteArrayPage) page, part);
          }
          if (texts.isOverfull()) {
            throw tooMany(name);
          }
        });
    return part.finish();
  }

  List<HostColumn.Chunk> nulls(long rows, Job job) {
    TextPart part = new TextPart(rows, memory);
    for (long row = 0; row < rows; row++) {
      job.checkInterrupt();
      part.add(TextPart.NULL);
    }
    return part.finish();
  }

  HostColumn column(List<HostColumn.Chunk> chunks, Job job) {
    try {
      Optional<HostColumn> column =
          ordered
              ? texts.columnInOrder(name, chunks, order.merge(name), true, job)
              : texts.column(name, chunks);
      return column.orElseThrow(() -> tooMany(name));
    } catch (GHistException e) {
      throw new ParquetMisfit(e);
    }
  }

  /** The code of each entry of a row group's dictionary, as far as they have occurred. */
  private final class Codes {
    private @Nullable ByteArrayDictionary dictionary;
    private int[] codes = {};

    @SuppressWarnings("ReferenceEquality") // The pages of a row group share one object.
    int[] of(ByteArrayDictionary entries) {
      if (entries != dictionary) {
        dictionary = entries;
        codes = new int[entries.size()];
        Arrays.fill(codes, UNSEEN);
        if (ordered) {
          order.add(texts(entries));
        }
      }
      return codes;
    }
  }

  private void addPlain(Page.ByteArrayPage page, TextPart part) {
    for (int i = 0; i < page.size(); i++) {
      if (page.isNull(i)) {
        part.add(TextPart.NULL);
      } else if (ordered) {
        throw new ParquetMisfit(
            name,
            "is ordered, but lacks the one dictionary that tells the order; save it with dictionary encoding");
      } else {
        byte[] text = page.get(i);
        part.add(texts.intern(text, 0, text.length));
      }
    }
  }

  private void addEncoded(Page.DictionaryByteArrayPage page, int[] codes, TextPart part) {
    ByteArrayDictionary entries = page.dictionary();
    int[] ids = page.dictIndices();
    boolean full = page.allPresent();
    for (int i = 0, rows = page.size(); i < rows; i++) {
      if (!full && page.isNull(i)) {
        part.add(TextPart.NULL);
        continue;
      }
      if (codes[ids[i]] == UNSEEN) {
        byte[] text = entries.entry(ids[i]);
        codes[ids[i]] = texts.intern(text, 0, text.length);
      }
      part.add(codes[ids[i]]);
    }
  }

  private static List<byte @Nullable []> texts(ByteArrayDictionary entries) {
    List<byte @Nullable []> texts = new ArrayList<>(entries.size());
    for (int id = 0; id < entries.size(); id++) {
      texts.add(entries.entry(id));
    }
    return texts;
  }
}
