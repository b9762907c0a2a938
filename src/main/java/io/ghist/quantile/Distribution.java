package io.ghist.quantile;

import io.ghist.data.KeyRange;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one feature's sorted values: a tree of ever finer cells. Looking at a cell that
 * may hold several values puts it on the list for the next round.
 */
final class Distribution {
  private final Node root;
  private List<Node> wanted = new ArrayList<>();

  /** The cell that was last sought. */
  private long start;

  private long end;
  private boolean single;
  private long key;

  /** Takes a root that has its cells. */
  Distribution(Node root) {
    this.root = root;
  }

  long weight() {
    return root.end();
  }

  /** Returns whether every cell looked at since {@link #takeWanted} was a single value. */
  boolean isSettled() {
    return wanted.isEmpty();
  }

  /** Returns the nodes that the next round must give cells, in order of their keys. */
  List<Node> takeWanted() {
    List<Node> taken = wanted;
    wanted = new ArrayList<>();
    taken.sort((a, b) -> Long.compare(a.start(), b.start()));
    return taken;
  }

  /** Returns the finest cell that holds a position. It is quick for positions that rise. */
  Cell at(long position) {
    seek(position);
    return new Cell(start, end, single, key);
  }

  /** The same, for a loop that would make millions of cells. The next four methods describe it. */
  void seek(long position) {
    Node unknown = descend(position);
    // A cut this near the end may move to the next cell, and finding out first would cost a pass.
    if (unknown != null
        && end < weight()
        && end - position <= (end - start) * (1.0 / 32 + 1.0 / unknown.rows())) {
      var _ = descend(end);
      var _ = descend(position);
    }
  }

  long start() {
    return start;
  }

  long end() {
    return end;
  }

  boolean single() {
    return single;
  }

  long key() {
    return key;
  }

  /** Goes to a position's cell, and returns the node that will divide it unless it is single. */
  private @Nullable Node descend(long position) {
    Node node = root;
    int index = node.find(position);
    Node child = node.child(index);
    while (child != null && child.hasCells()) {
      node = child;
      index = node.find(position);
      child = node.child(index);
    }
    start = node.startOf(index);
    end = node.startOf(index + 1);
    if (node.division() instanceof Division.Values values) {
      key = values.keys()[index];
      single = true;
      return null;
    }
    KeyRange range = node.keysOf(index);
    key = range.low();
    single = key == range.high();
    if (child == null && !single) {
      child = node.addChild(index);
      wanted.add(child);
    }
    return child;
  }

  /** Returns, in order, the finest cells that weigh more than {@code weight}. */
  List<Cell> heavierThan(long weight) {
    List<Cell> cells = new ArrayList<>();
    root.collectHeavierThan(weight, cells);
    return cells;
  }
}
