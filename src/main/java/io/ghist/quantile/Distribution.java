package io.ghist.quantile;

import java.util.ArrayList;
import java.util.List;

/**
 * What is known of one feature's sorted values: a tree of ever finer cells. Looking at a cell that
 * may hold several values puts it on the list for the next round.
 */
final class Distribution {
  private final Node root;
  private List<Node> wanted = new ArrayList<>();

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
    return at(position, true);
  }

  private Cell at(long position, boolean lookAhead) {
    Node node = root;
    int index = node.find(position);
    Node child = node.child(index);
    while (child != null && child.hasCells()) {
      node = child;
      index = node.find(position);
      child = node.child(index);
    }
    Cell cell = node.cell(index);
    if (cell.single()) {
      return cell;
    }
    if (child == null) {
      child = node.addChild(index);
      wanted.add(child);
    }
    // A cut this near the end may move to the next cell, and finding out first would cost a pass.
    double margin = cell.weight() * (1.0 / 32 + 1.0 / child.rows());
    if (lookAhead && cell.end() - position <= margin && cell.end() < weight()) {
      at(cell.end(), false);
    }
    return cell;
  }

  /** Returns, in order, the finest cells that weigh more than {@code weight}. */
  List<Cell> heavierThan(long weight) {
    List<Cell> cells = new ArrayList<>();
    root.collectHeavierThan(weight, cells);
    return cells;
  }
}
