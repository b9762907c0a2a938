package io.ghist.compute;

import java.lang.foreign.MemorySegment;
import java.util.List;

/** A back end's hold on one input. Only these calls depend on the input's form and place. */
public interface Session extends AutoCloseable {
  /** Returns the sizes at which this back end answers fastest for this input. */
  Tuning tuning();

  /** Answers a round of queries, in their order, in one pass over the input. */
  List<Answer> answer(List<Query> round);

  /** Writes every row's local bins to {@code target}, and returns each feature's hit counts. */
  long[][] bin(Binning binning, MemorySegment target);

  @Override
  void close();
}
