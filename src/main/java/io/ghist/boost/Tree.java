package io.ghist.boost;

import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;

/** A decision tree over local bins. */
sealed interface Tree {
  /** Gives what its rows add to their score. */
  record Leaf(double value) implements Tree {}

  /** Sends each row to one of two trees. */
  record Branch(Split split, Tree left, Tree right) implements Tree {}

  /** Returns the value of the leaf of a row that has these bins, by feature. */
  default double value(IntUnaryOperator bins) {
    Tree node = this;
    while (node instanceof Branch branch) {
      node =
          branch.split.goesLeft(bins.applyAsInt(branch.split.feature()))
              ? branch.left
              : branch.right;
    }
    return ((Leaf) node).value;
  }

  default void forEachSplit(Consumer<Split> visitor) {
    if (this instanceof Branch branch) {
      visitor.accept(branch.split);
      branch.left.forEachSplit(visitor);
      branch.right.forEachSplit(visitor);
    }
  }
}
