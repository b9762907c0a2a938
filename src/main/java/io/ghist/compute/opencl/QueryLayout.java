package io.ghist.compute.opencl;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.ghist.compute.Answer;
import io.ghist.compute.Counts;
import io.ghist.compute.Grid;
import io.ghist.compute.KeyLists;
import io.ghist.compute.Query;
import io.ghist.support.Sizes;
import java.lang.foreign.MemorySegment;

/**
 * Where one query lies in a round's plan and its answer among the answers, as query.cl, probe.cl
 * and tally.cl expect them. The plan counts 64-bit words, and the answers 32-bit words.
 */
final class QueryLayout {
  static final int HEADER_FIELDS = 12 + 3 * Grid.MAX_PIECES;
  private static final int RANGE_FIELDS = 3;

  private final Query query;
  private final Precision precision;
  private final long rangesAt;
  private final long countsAt;
  private final long sizesAt;
  private final long keysAt;
  private final long weightsAt;

  /** Places the query's ranges at {@code rangesAt} and its answer at {@code answerAt}. */
  QueryLayout(Query query, Precision precision, long rangesAt, long answerAt) {
    this.query = query;
    this.precision = precision;
    this.rangesAt = rangesAt;
    countsAt = answerAt;
    sizesAt = countsAt + (long) query.buckets() * precision.planes(query.tracksBits());
    keysAt = Sizes.align(sizesAt + query.lists(), 2);
    weightsAt = Sizes.align(keysAt + (long) query.keyCapacity() * precision.keyWords(), 2);
  }

  long planEnd() {
    return rangesAt + (long) query.lists() * RANGE_FIELDS;
  }

  long answerEnd() {
    return weightsAt + (precision.weighted() ? 2L * query.keyCapacity() : 0);
  }

  /** Writes the query as header number {@code position}, and its ranges. */
  void write(MemorySegment plan, int position) {
    Grid grid = query.grid();
    long[] header = {
      query.feature(),
      query.buckets(),
      query.tracksBits() ? 1 : 0,
      query.lists(),
      query.keyCapacity(),
      countsAt,
      sizesAt,
      keysAt,
      weightsAt,
      rangesAt,
      grid.slots(),
      grid.pieces()
    };
    long at = put(plan, (long) position * HEADER_FIELDS, header);
    for (int p = 0; p < grid.pieces(); p++) {
      Grid.Piece piece = grid.piece(p);
      at = put(plan, at, piece.shift(), piece.floor(), piece.ceiling());
    }
    if (query instanceof Query.Probe probe) {
      long[] ranges = new long[probe.lists() * RANGE_FIELDS];
      for (int r = 0; r < probe.lists(); r++) {
        ranges[r * RANGE_FIELDS] = probe.low()[r];
        ranges[r * RANGE_FIELDS + 1] = probe.high()[r];
        ranges[r * RANGE_FIELDS + 2] = Cl.join(probe.shift()[r], probe.offset()[r]);
      }
      put(plan, rangesAt, ranges);
    }
  }

  /** Reads the answer of one slice. */
  Answer read(MemorySegment answers) {
    Answer answer = Answer.empty(query, precision.weighted());
    Counts counts = answer.counts();
    int buckets = query.buckets();
    int words = precision.keyWords();
    widen(answers, countsAt, buckets, counts.rows());
    if (precision.weighted()) {
      readPlanes(answers, 1, 1, 2, counts.weights());
    }
    if (query.tracksBits()) {
      readPlanes(answers, precision.planes(false), 2, words, counts.ones());
      readPlanes(answers, precision.planes(false) + 1, 2, words, counts.zeros());
    }
    KeyLists lists = answer.lists();
    MemorySegment.copy(answers, JAVA_INT, 4 * sizesAt, lists.sizes(), 0, query.lists());
    if (words == 1) {
      widen(answers, keysAt, query.keyCapacity(), lists.keys());
    } else {
      MemorySegment.copy(answers, JAVA_LONG, 4 * keysAt, lists.keys(), 0, query.keyCapacity());
    }
    MemorySegment.copy(
        answers, JAVA_LONG, 4 * weightsAt, lists.weights(), 0, lists.weights().length);
    return answer;
  }

  /** Reads numbers of one word, or of two whose planes lie {@code gap} apart. */
  private void readPlanes(MemorySegment answers, int plane, int gap, int words, long[] target) {
    int buckets = query.buckets();
    long low = countsAt + (long) plane * buckets;
    widen(answers, low, buckets, target);
    for (int i = 0; words == 2 && i < buckets; i++) {
      target[i] =
          Cl.join((int) target[i], answers.getAtIndex(JAVA_INT, low + (long) gap * buckets + i));
    }
  }

  private static void widen(MemorySegment answers, long at, int count, long[] target) {
    MemorySegment words = answers.asSlice(4 * at, 4L * count);
    for (int i = 0; i < count; i++) {
      target[i] = words.getAtIndex(JAVA_INT, i);
    }
  }

  private static long put(MemorySegment plan, long at, long... fields) {
    MemorySegment.copy(fields, 0, plan, JAVA_LONG, 8 * at, fields.length);
    return at + fields.length;
  }
}
