package io.ghist.format;

import io.ghist.support.Job;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.flatbuf.DictionaryBatch;

/** The dictionaries of the columns that are read, as they stand at some point of a stream. */
final class IpcDictionaries {
  private final Map<Long, ArrowKind> kinds = new HashMap<>();
  private final Map<Long, List<ArrowArray>> current = new HashMap<>();

  IpcDictionaries(List<ArrowColumn> columns) {
    for (ArrowColumn column : columns) {
      if (column.isRead()) {
        register(column.kind());
      }
    }
  }

  /** Returns the parts of a dictionary. A delta adds to the list, which moves no earlier value. */
  List<ArrowArray> get(long id) {
    return current.computeIfAbsent(id, _ -> new ArrayList<>());
  }

  void update(DictionaryBatch message, IpcReader.Batch values, Job job) {
    ArrowKind kind = kinds.get(message.id());
    if (kind == null) {
      return;
    }
    BatchCursor cursor = new BatchCursor(values, this, job);
    ArrowArray array = cursor.next(kind);
    cursor.checkEnd();
    if (!message.isDelta()) {
      current.remove(message.id());
    }
    get(message.id()).add(array);
  }

  private void register(ArrowKind kind) {
    if (kind.decoded() instanceof ArrowKind.Coded coded) {
      register(coded.values());
      // Inner dictionaries come first, so none can be made to contain itself.
      kinds.putIfAbsent(coded.id(), coded.values());
    }
  }
}
