package io.ghist.compute;

import io.ghist.index.RawBins;
import java.lang.foreign.Arena;
import java.util.List;

/** A back end's hold on one input. Only these calls depend on the input's form and place. */
public interface Session extends AutoCloseable {
  /** Returns the sizes at which this back end answers fastest for this input. */
  Tuning tuning();

  /** Returns how many entries a column has, missing ones included. In dense input, every row. */
  long entries(int column);

  /** Answers a round of queries, in their order, in one pass over the input. */
  List<Answer> answer(List<Query> round);

  /** Shows each of some features, sorted, to a reader on any of the job's threads. */
  void sort(int[] features, SortedColumn.Reader reader);

  /**
   * Bins every entry, into memory that lives until {@code arena} closes. For sparse input no other
   * call but {@link #entries} may follow.
   */
  Binned<RawBins> bin(Binning binning, Arena arena);

  @Override
  void close();
}
