package io.ghist.compute;

import io.ghist.data.KeyRange;
import java.io.Serializable;
import java.util.List;

/**
 * A non-decreasing map from keys to a few thousand slots, linear in each of a few pieces.
 *
 * <p>One linear map would waste its slots: the keys of floats have a vast hole around zero,
 * timestamps share their top bits, and one outlier stretches the range. A sum of clamped shifts
 * skips such holes, yet takes no branch and no table, so it suits vector units and GPUs alike.
 */
public final class Grid implements Serializable {
  private static final long serialVersionUID = 1;

  /** The kernels unroll this many pieces. */
  public static final int MAX_PIECES = 4;

  /** The grid of one slot. */
  public static final Grid SINGLE = new Grid(List.of());

  /**
   * Adds {@code clamp(key >> shift, floor, ceiling) - floor} to the slot. Each piece takes all its
   * steps at lower keys than the next piece.
   */
  public record Piece(int shift, long floor, long ceiling) implements Serializable {
    int steps() {
      return (int) (ceiling - floor);
    }
  }

  private final Piece[] pieces;
  private final int slots;

  Grid(List<Piece> pieces) {
    this.pieces = pieces.toArray(new Piece[0]);
    int steps = 0;
    for (Piece piece : pieces) {
      steps += piece.steps();
    }
    slots = steps + 1;
  }

  /**
   * Returns a grid that spreads keys like the given ones evenly.
   *
   * @param sorted keys in non-decreasing order, of which the first {@code count} are used
   * @param domain the keys that can occur
   * @param maxSlots the most slots, taken as at least 16
   */
  public static Grid fit(long[] sorted, int count, KeyRange domain, int maxSlots) {
    return count == 0 ? SINGLE : new GridFitter(sorted, count, domain).fit(Math.max(16, maxSlots));
  }

  public int slots() {
    return slots;
  }

  /** Returns whether each slot but the first and the last holds one key. */
  public boolean hasSlotPerKey() {
    return pieces.length == 1 && pieces[0].shift == 0;
  }

  public int pieces() {
    return pieces.length;
  }

  public Piece piece(int index) {
    return pieces[index];
  }

  public int slotOf(long key) {
    int slot = 0;
    for (Piece piece : pieces) {
      slot +=
          (int) (Math.min(Math.max(key >> piece.shift, piece.floor), piece.ceiling) - piece.floor);
    }
    return slot;
  }

  /** Returns the least key of a slot. */
  public long low(int slot) {
    int steps = slot;
    for (int i = 0; steps > 0; steps -= pieces[i++].steps()) {
      if (steps <= pieces[i].steps()) {
        return (pieces[i].floor + steps) << pieces[i].shift;
      }
    }
    return Long.MIN_VALUE;
  }

  /** Returns the greatest key of a slot. */
  public long high(int slot) {
    return slot == slots - 1 ? Long.MAX_VALUE : low(slot + 1) - 1;
  }
}
