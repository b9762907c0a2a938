package io.ghist.parts;

import io.ghist.compute.Grid;
import io.ghist.compute.Input;
import io.ghist.compute.Query;
import io.ghist.compute.Session;
import io.ghist.data.KeyRange;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The questions of one pass, as each batch of rows puts them to its back end. */
sealed interface Round extends Serializable {
  int size();

  int feature(int position);

  /** Returns whether the rows {@code from} up to {@code to} of the table have anything to say. */
  boolean concerns(long from, long to);

  /**
   * Returns a query for the rows of {@code input}, which start at {@code firstRow} of the table.
   */
  @Nullable Query query(int position, Input input, Session session, long firstRow);

  /** The queries of a search, in a table of so many rows. */
  record Queries(List<Query> queries, long rows) implements Round {
    /** Back ends sample this many neighbours at a time. */
    private static final int SAMPLE_RUN = 8;

    @Override
    public int size() {
      return queries.size();
    }

    @Override
    public int feature(int position) {
      return queries.get(position).feature();
    }

    @Override
    public boolean concerns(long from, long to) {
      return queries.stream()
          .anyMatch(
              query -> !(query instanceof Query.Sample sample) || share(sample, from, to) > 0);
    }

    @Override
    public @Nullable Query query(int position, Input input, Session session, long firstRow) {
      Query query = queries.get(position);
      if (!(query instanceof Query.Sample sample)) {
        return query;
      }
      int share = share(sample, firstRow, firstRow + input.rows());
      return share == 0 ? null : new Query.Sample(sample.feature(), share);
    }

    /** Spreads a sample over the table, so that the shares of all batches just fill it. */
    private int share(Query.Sample sample, long from, long to) {
      int runs = sample.keyCapacity() / SAMPLE_RUN;
      return (int) (runs * to / rows - runs * from / rows) * SAMPLE_RUN;
    }
  }

  /** Asks for every key of some features. */
  record Everything(int[] features) implements Round {
    @Override
    public int size() {
      return features.length;
    }

    @Override
    public int feature(int position) {
      return features[position];
    }

    @Override
    public boolean concerns(long from, long to) {
      return true;
    }

    @Override
    public Query query(int position, Input input, Session session, long firstRow) {
      int feature = features[position];
      KeyRange keys = input.type(feature).keys();
      return new Query.Probe(
          feature,
          Grid.SINGLE,
          new long[] {keys.low()},
          new long[] {keys.high()},
          new int[] {Query.Probe.GATHER},
          new int[1],
          0,
          Math.toIntExact(session.entries(feature)));
    }
  }
}
