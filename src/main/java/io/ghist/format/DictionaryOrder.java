package io.ghist.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ghist.support.GHistException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The one order that agrees with all ordered dictionaries of a column. Where they leave a choice,
 * the texts' bytes decide, so that the order of the batches does not.
 */
final class DictionaryOrder {
  private static final Comparator<Node> BY_BYTES = (a, b) -> Arrays.compareUnsigned(a.text, b.text);

  private static final class Node {
    final byte[] text;
    final List<Node> before = new ArrayList<>(1);
    final Set<Node> after = HashSet.newHashSet(1);

    /** How many of {@link #before} have no place yet. */
    int waiting;

    Node(byte[] text) {
      this.text = text;
    }
  }

  private final Map<ByteBuffer, Node> nodes = new HashMap<>();

  /** Takes a dictionary. One that repeats what is known takes no memory. */
  synchronized void add(List<byte @Nullable []> dictionary) {
    Set<Node> distinct = new LinkedHashSet<>();
    for (byte[] text : dictionary) {
      if (text != null) {
        distinct.add(nodes.computeIfAbsent(ByteBuffer.wrap(text), _ -> new Node(text)));
      }
    }
    link(distinct);
  }

  /** Returns the distinct texts in order, or throws if the dictionaries contradict each other. */
  synchronized List<byte[]> merge(String column) {
    Queue<Node> ready = new PriorityQueue<>(BY_BYTES);
    nodes.values().stream().filter(node -> node.waiting == 0).forEach(ready::add);
    List<byte[]> order = new ArrayList<>();
    for (Node node = ready.poll(); node != null; node = ready.poll()) {
      order.add(node.text);
      for (Node next : node.after) {
        if (--next.waiting == 0) {
          ready.add(next);
        }
      }
    }
    if (order.size() < nodes.size()) {
      throw contradiction(column, nodes.values());
    }
    return order;
  }

  private static void link(Set<Node> chain) {
    Node previous = null;
    for (Node node : chain) {
      if (previous != null && previous.after.add(node)) {
        node.before.add(previous);
        node.waiting++;
      }
      previous = node;
    }
  }

  /** Each text without a place waits for another, so going back from one ends in a circle. */
  private static GHistException contradiction(String column, Collection<Node> nodes) {
    Set<Node> seen = new HashSet<>();
    Node node = firstWaiting(nodes);
    while (seen.add(node)) {
      node = firstWaiting(node.before);
    }
    return new GHistException(
        "column '%s' has ordered dictionaries that put '%s' both before and after '%s'; give them one order"
            .formatted(
                column,
                new String(node.text, UTF_8),
                new String(firstWaiting(node.before).text, UTF_8)));
  }

  private static Node firstWaiting(Collection<Node> nodes) {
    return nodes.stream().filter(node -> node.waiting > 0).min(BY_BYTES).orElseThrow();
  }
}
