package io.ghist.parts;

import io.ghist.compute.Answer;
import io.ghist.compute.Counts;
import io.ghist.compute.KeyLists;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The answers that some rows give to a round. Only the buckets that are not empty and the keys that
 * were found travel, so a small part sends little whatever room the queries have.
 */
public final class Tally implements Sum<Tally> {
  private static final long serialVersionUID = 1;

  /** Takes a gathered key. */
  interface KeyReader {
    void read(int query, int list, long key, long weight);
  }

  private final boolean weighted;
  private transient Map<Integer, Counts> counts = new HashMap<>();

  /** Runs of keys, each after its query, its list and its length. */
  private transient Wire keys = new Wire();

  Tally(boolean weighted) {
    this.weighted = weighted;
  }

  /** Adds the answer to the query at a position in the round, and may keep its arrays. */
  void add(int query, Answer answer) {
    if (answer.counts().rows().length > 0) {
      add(query, answer.counts());
    }
    KeyLists lists = answer.lists();
    for (int list = 0; list < lists.sizes().length; list++) {
      if (lists.sizes()[list] > 0 && lists.starts()[list] < lists.keys().length) {
        addRun(query, list, lists);
      }
    }
  }

  @Override
  public Tally plus(Tally other) {
    other.counts.forEach(this::add);
    keys.putAll(other.keys);
    return this;
  }

  /** Returns a query's counts, unless no rows answered it with any. */
  @Nullable Counts counts(int query) {
    return counts.get(query);
  }

  /** Shows every key to a reader, once. */
  void drainKeys(KeyReader reader) {
    while (keys.hasNext()) {
      int query = keys.nextInt();
      int list = keys.nextInt();
      long key = 0;
      for (int left = keys.nextInt(); left > 0; left--) {
        key += keys.nextSigned();
        reader.read(query, list, key, weighted ? keys.next() : 1);
      }
    }
  }

  private void add(int query, Counts more) {
    Counts earlier = counts.putIfAbsent(query, more);
    if (earlier != null) {
      earlier.add(more);
    }
  }

  private void addRun(int query, int list, KeyLists lists) {
    int from = lists.starts()[list];
    int size = Math.min(lists.sizes()[list], lists.keys().length - from);
    keys.put(query);
    keys.put(list);
    keys.put(size);
    // The keys of a list lie close together, so their differences are short.
    long last = 0;
    for (int at = from; at < from + size; at++) {
      keys.putSigned(lists.keys()[at] - last);
      last = lists.keys()[at];
      if (weighted) {
        keys.put(lists.weights()[at]);
      }
    }
  }

  private void writeObject(ObjectOutputStream out) throws IOException {
    out.defaultWriteObject();
    keys.write(out);
    Wire wire = new Wire();
    counts.forEach(
        (query, own) -> {
          wire.put(query);
          write(own, wire);
        });
    wire.write(out);
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    in.defaultReadObject();
    keys = Wire.read(in);
    counts = new HashMap<>();
    for (Wire wire = Wire.read(in); wire.hasNext(); ) {
      counts.put(wire.nextInt(), read(wire));
    }
  }

  /** Writes each bucket that has keys after its distance from the last, and ends with a 0. */
  private void write(Counts own, Wire wire) {
    long[] rows = own.rows();
    wire.put(rows.length);
    wire.put(own.ones().length);
    for (int bucket = 0, last = -1; bucket < rows.length - Counts.SPARE; bucket++) {
      if (rows[bucket] != 0) {
        wire.put(bucket - last);
        last = bucket;
        wire.put(rows[bucket]);
        if (weighted) {
          wire.put(own.weights()[bucket]);
        }
        if (own.ones().length > 0) {
          wire.putSigned(own.ones()[bucket]);
          // These are the bits in which the keys differ, which are few and low.
          wire.put(~own.ones()[bucket] ^ own.zeros()[bucket]);
        }
      }
    }
    wire.put(0);
  }

  private Counts read(Wire wire) {
    int size = wire.nextInt();
    int tracked = wire.nextInt();
    Counts own =
        new Counts(
            new long[size], new long[weighted ? size : 0], new long[tracked], new long[tracked]);
    int bucket = -1;
    for (int step = wire.nextInt(); step > 0; step = wire.nextInt()) {
      bucket += step;
      own.rows()[bucket] = wire.next();
      if (weighted) {
        own.weights()[bucket] = wire.next();
      }
      if (tracked > 0) {
        own.ones()[bucket] = wire.nextSigned();
        own.zeros()[bucket] = ~own.ones()[bucket] ^ wire.next();
      }
    }
    return own;
  }
}
