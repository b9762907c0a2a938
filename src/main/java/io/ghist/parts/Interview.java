package io.ghist.parts;

import io.ghist.compute.Answer;
import io.ghist.compute.Backend;
import io.ghist.compute.Input;
import io.ghist.compute.Query;
import io.ghist.compute.Session;
import io.ghist.support.Job;
import java.util.ArrayList;
import java.util.List;

/**
 * Puts a round to one batch of rows, and adds the answers to a tally. If a back end fails, the next
 * one goes on at the first query that has no answer.
 */
final class Interview implements Opener.Reader {
  /** A back end answers this many buckets and keys at a time, so that its answers stay small. */
  private static final long ENTRIES_AT_ONCE = 1 << 20;

  /** What a query costs besides, counted in such entries. */
  private static final long ENTRIES_PER_QUERY = 64;

  private final Round round;
  private final long firstRow;
  private final Tally tally;
  private int answered;

  /** Takes the position of the batch in the whole table. */
  Interview(Round round, long firstRow, Tally tally) {
    this.round = round;
    this.firstRow = firstRow;
    this.tally = tally;
  }

  @Override
  public void read(Input input, Backend backend, Job job) {
    try (Session session = backend.open(input, job)) {
      while (answered < round.size()) {
        askSome(input, session);
      }
    }
  }

  private void askSome(Input input, Session session) {
    List<Query> queries = new ArrayList<>();
    List<Integer> positions = new ArrayList<>();
    int next = answered;
    for (long entries = 0; next < round.size() && entries < ENTRIES_AT_ONCE; next++) {
      boolean empty = session.entries(round.feature(next)) == 0;
      Query query = empty ? null : round.query(next, input, session, firstRow);
      if (query != null) {
        queries.add(query);
        positions.add(next);
        entries += ENTRIES_PER_QUERY + query.buckets() + query.keyCapacity();
      }
    }
    List<Answer> answers = queries.isEmpty() ? List.of() : session.answer(queries);
    for (int i = 0; i < answers.size(); i++) {
      tally.add(positions.get(i), answers.get(i));
    }
    answered = next;
  }
}
