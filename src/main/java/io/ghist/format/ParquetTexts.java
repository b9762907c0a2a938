package io.ghist.format;

import io.ghist.data.Categories;
import io.ghist.data.HostColumn;
import io.ghist.data.TextNumbers;
import io.ghist.data.TextPart;
import io.ghist.support.GHistException;
import io.ghist.support.Job;
import java.lang.foreign.SegmentAllocator;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns the pages of a Parquet string column into codes. Many threads may use it. */
final class ParquetTexts {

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
          if (page.hasDictionary()) {
            codes.of(page.entries()).add(page.positions(), page.size(), part);
          } else {
            addPlain(page, part);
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

  /** The codes of the entries of a row group's dictionary. */
  private final class Codes {
    private @Nullable ParquetArray dictionary;
    private @Nullable DictionaryCodes codes;

    DictionaryCodes of(ParquetArray entries) {
      if (codes == null || !entries.equals(dictionary)) {
        dictionary = entries;
        codes = new DictionaryCodes(entries.count(), position -> code(entries, position));
        if (ordered) {
          order.add(texts(entries));
        }
      }
      return codes;
    }
  }

  private void addPlain(ParquetPage page, TextPart part) {
    int[] positions = page.positions();
    for (int i = 0; i < page.size(); i++) {
      if (positions[i] == ParquetPage.NULL) {
        part.add(TextPart.NULL);
      } else if (ordered) {
        throw new ParquetMisfit(
            name,
            "is ordered, but lacks the one dictionary that tells the order; save it with dictionary encoding");
      } else {
        part.add(code(page.entries(), positions[i]));
      }
    }
  }

  private int code(ParquetArray entries, int position) {
    int[] bounds = entries.ints();
    return texts.intern(entries.bytes(), bounds[2 * position], bounds[2 * position + 1]);
  }

  private static List<byte @Nullable []> texts(ParquetArray entries) {
    List<byte @Nullable []> texts = new ArrayList<>(entries.count());
    for (int position = 0; position < entries.count(); position++) {
      texts.add(entries.get(position));
    }
    return texts;
  }
}
