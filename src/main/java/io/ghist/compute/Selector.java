package io.ghist.compute;

import java.util.List;
import java.util.function.ObjIntConsumer;

/**
 * A session that can find the values at even ranks by itself. Unless values are tied, those are all
 * that the cut rule looks at, and the host is spared the counts of every slot. Unlike answers, they
 * do not add up over parts of the rows.
 */
public interface Selector {
  /**
   * Asks about one feature of unweighted input.
   *
   * @param grid a grid that spreads its keys well
   * @param reach how many ranks ahead the next value should be looked for
   */
  record Request(int feature, Grid grid, int reach) {}

  /**
   * Shows {@code taker}, on any of the job's threads, the values at the ranks {@code k * n / ranks}
   * of a request's n keys, with that request's position. It may leave out any request.
   */
  void select(List<Request> requests, int ranks, ObjIntConsumer<Selection> taker);
}
