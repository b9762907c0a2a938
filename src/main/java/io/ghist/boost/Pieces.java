package io.ghist.boost;

import io.ghist.support.Job;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The rows of some nodes, cut into tasks.
 *
 * @param nodes each piece's node, ascending. Every node has a piece.
 */
record Pieces(int[] nodes, List<Range> ranges) {
  /** Works on a piece, which has a number among those of all nodes. */
  interface Task {
    void run(int node, int number, Range piece);
  }

  /** Cuts each node into even pieces of about so many rows. */
  static Pieces of(List<Range> nodes, double rows) {
    IntStream.Builder owners = IntStream.builder();
    List<Range> ranges = new ArrayList<>();
    for (int node = 0; node < nodes.size(); node++) {
      int count =
          Math.clamp(
              Math.round(nodes.get(node).size() / rows), 1, Math.max(1, nodes.get(node).size()));
      for (int i = 0; i < count; i++) {
        owners.add(node);
        ranges.add(nodes.get(node).piece(i, count));
      }
    }
    return new Pieces(owners.build().toArray(), ranges);
  }

  void forEach(Job job, Task task) {
    job.forEach(nodes.length, i -> task.run(nodes[i], i, ranges.get(i)));
  }
}
