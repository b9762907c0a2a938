package io.ghist.compute;

/** What a pass found for one {@link Query}. Either part may be empty. */
public record Answer(Counts counts, KeyLists lists) {
  /** Returns the answer for no rows. */
  public static Answer empty(Query query, boolean weighted) {
    return new Answer(new Counts(query, weighted), new KeyLists(query, weighted));
  }

  /** Adds the answer that other rows gave to the same query. */
  public void add(Answer other) {
    counts.add(other.counts);
    lists.add(other.lists);
  }
}
