package io.ghist.format;

import dev.hardwood.internal.reader.Dictionary.ByteArrayDictionary;
import dev.hardwood.internal.reader.Page;
import io.ghist.data.Categories;
import io.ghist.data.HostColumn;
import io.ghist.data.TextPart;
import io.ghist.support.GHistException;
import io.ghist.support.Job;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects the pages of a Parquet string column into categories. */
final class ParquetTexts {
  /** Rows per part, each of which is one array and has its own table of texts. */
  private static final int PART_ROWS = 1 << 24;

  private static final int UNSEEN = -2;

  private final String name;
  private final boolean ordered;
  private final List<TextPart> parts = new ArrayList<>();
  private final List<List<byte @Nullable []>> orders = new ArrayList<>();
  private long rowsLeft;
  private int roomInPart;
  private @Nullable ByteArrayDictionary dictionary;

  /** The code of each entry of the dictionary in the last part. */
  private int[] codes = {};

  ParquetTexts(String name, boolean ordered, long rows) {
    this.name = name;
    this.ordered = ordered;
    rowsLeft = rows;
  }

  static ParquetMisfit tooMany(String name) {
    return new ParquetMisfit(
        name,
        "has more than "
            + Categories.MAX_DISTINCT
            + " distinct texts; group them into fewer categories");
  }

  ParquetTexts add(ParquetPages pages) {
    pages.forEach(
        (page, _) -> {
          TextPart part = partFor(page.size());
          if (page instanceof Page.DictionaryByteArrayPage encoded) {
            addEncoded(encoded, part);
          } else {
            addPlain((Page.ByteArrayPage) page, part);
          }
          if (part.isOverfull()) {
            throw tooMany(name);
          }
        });
    return this;
  }

  void addNulls(int rows) {
    TextPart part = partFor(rows);
    for (int i = 0; i < rows; i++) {
      part.add(TextPart.NULL);
    }
  }

  HostColumn column(Job job) {
    try {
      TextPart order = new TextPart(0);
      for (byte[] text : DictionaryOrder.merge(name, orders)) {
        order.intern(text, 0, text.length);
      }
      parts.addFirst(order);
      return TextPart.join(name, parts, ordered, job).orElseThrow(() -> tooMany(name));
    } catch (GHistException e) {
      throw new ParquetMisfit(e);
    }
  }

  private TextPart partFor(int rows) {
    if (roomInPart < rows) {
      roomInPart = Math.max(rows, (int) Math.min(rowsLeft, PART_ROWS));
      parts.add(new TextPart(roomInPart));
      dictionary = null;
    }
    roomInPart -= rows;
    rowsLeft -= rows;
    return parts.getLast();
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
        part.add(part.intern(text, 0, text.length));
      }
    }
  }

  @SuppressWarnings("ReferenceEquality") // The pages of a row group share one object.
  private void addEncoded(Page.DictionaryByteArrayPage page, TextPart part) {
    ByteArrayDictionary entries = page.dictionary();
    if (entries != dictionary) {
      dictionary = entries;
      codes = new int[entries.size()];
      Arrays.fill(codes, UNSEEN);
      if (ordered) {
        orders.add(texts(entries));
      }
    }
    int[] ids = page.dictIndices();
    boolean full = page.allPresent();
    for (int i = 0, rows = page.size(); i < rows; i++) {
      if (!full && page.isNull(i)) {
        part.add(TextPart.NULL);
        continue;
      }
      if (codes[ids[i]] == UNSEEN) {
        byte[] text = entries.entry(ids[i]);
        codes[ids[i]] = part.intern(text, 0, text.length);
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
