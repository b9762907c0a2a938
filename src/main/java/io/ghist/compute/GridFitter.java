package io.ghist.compute;

import io.ghist.data.KeyRange;
import java.util.ArrayList;
import java.util.List;

/** Shapes a {@link Grid} to some keys. A poor fit costs time and changes no result. */
final class GridFitter {
  /**
   * Every piece costs every entry a few instructions, so a split must save this many bits a key.
   */
  private static final double MIN_GAIN = 0.6;

  /** More keys than this would not improve the fit. */
  private static final int MAX_KEYS = 1024;

  private static final int MIN_MARGIN = 64;

  private final long[] keys;
  private final int count;
  private final KeyRange domain;

  GridFitter(long[] sorted, int length, KeyRange domain) {
    this.domain = domain;
    int taken = Math.min(length, MAX_KEYS);
    keys = new long[taken];
    int distinct = 0;
    for (int i = 0; i < taken; i++) {
      long key = sorted[taken == length ? i : (int) (i * (length - 1L) / (taken - 1))];
      if (distinct == 0 || key != keys[distinct - 1]) {
        keys[distinct++] = key;
      }
    }
    count = distinct;
  }

  Grid fit(int maxSlots) {
    long width = keys[count - 1] - keys[0];
    if (width > 0 && width < maxSlots - 2) {
      // Spare slots on either side catch the rare values that a sample misses.
      long margin = Math.min((maxSlots - 1 - width) / 2, width + MIN_MARGIN);
      long floor = Math.max(keys[0], domain.low() + margin) - margin;
      long ceiling = Math.min(keys[count - 1], domain.high() - margin) + margin;
      return new Grid(List.of(new Grid.Piece(0, floor, ceiling)));
    }
    List<Span> spans = split();
    sharpen(spans, maxSlots);
    List<Grid.Piece> pieces = new ArrayList<>();
    long lastStep = domain.low();
    for (int i = 0; i < spans.size(); i++) {
      Span span = spans.get(i);
      int shift = span.shift;
      long limit = i + 1 < spans.size() ? spans.get(i + 1).first() : domain.high();
      // One step before the first key and one after the last keep all other keys out of their
      // slots.
      long floor = Math.max(span.first() >> shift, (lastStep >> shift) + 1) - 1;
      long last = span.last() >> shift;
      long ceiling = last < limit >> shift ? last + 1 : limit >> shift;
      if (floor < ceiling) {
        pieces.add(new Grid.Piece(shift, floor, ceiling));
        lastStep = ceiling << shift;
      }
    }
    return new Grid(pieces);
  }

  /** Splits the keys, greedily, where a histogram of one bar per span would describe them best. */
  private List<Span> split() {
    List<Span> spans = new ArrayList<>(List.of(new Span(0, count)));
    while (spans.size() < Grid.MAX_PIECES) {
      double bestGain = MIN_GAIN * count;
      int bestSpan = -1;
      int bestAt = 0;
      for (int i = 0; i < spans.size(); i++) {
        Span span = spans.get(i);
        double whole = cost(span.from, span.to);
        for (int at = span.from + 1; at < span.to; at++) {
          double gain = whole - cost(span.from, at) - cost(at, span.to);
          if (gain > bestGain) {
            bestGain = gain;
            bestSpan = i;
            bestAt = at;
          }
        }
      }
      if (bestSpan < 0) {
        break;
      }
      Span span = spans.get(bestSpan);
      spans.set(bestSpan, new Span(span.from, bestAt));
      spans.add(bestSpan + 1, new Span(bestAt, span.to));
    }
    return spans;
  }

  /** Returns about the number of keys times the logarithm of their mean distance. */
  private double cost(int from, int to) {
    double width = (double) ((keys[to - 1] - keys[from]) >>> 1) + 1;
    // The bits of a double are its logarithm, to within 0.09.
    long log = Double.doubleToRawLongBits(width) - Double.doubleToRawLongBits(to - from);
    return (to - from) * 0x1p-52 * log;
  }

  /** Halves the step of the span with the most keys per slot for as long as the slots last. */
  private static void sharpen(List<Span> spans, int maxSlots) {
    long free = maxSlots - 1L;
    for (Span span : spans) {
      free -= span.steps(span.shift);
    }
    while (true) {
      Span best = null;
      for (Span span : spans) {
        if (span.shift > 0
            && span.extraSteps() <= free
            && (best == null || span.crowding() > best.crowding())) {
          best = span;
        }
      }
      if (best == null) {
        return;
      }
      free -= best.extraSteps();
      best.shift--;
    }
  }

  /** The keys that one piece will cover. */
  private final class Span {
    final int from;
    final int to;
    int shift;

    Span(int from, int to) {
      this.from = from;
      this.to = to;
      shift = 63 - Long.numberOfLeadingZeros((last() - first()) | 1);
    }

    long first() {
      return keys[from];
    }

    long last() {
      return keys[to - 1];
    }

    long steps(int by) {
      return (last() >> by) - (first() >> by) + 2;
    }

    long extraSteps() {
      return steps(shift - 1) - steps(shift);
    }

    double crowding() {
      return (double) (to - from) / steps(shift);
    }
  }
}
