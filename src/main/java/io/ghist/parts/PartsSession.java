package io.ghist.parts;

import io.ghist.compute.Answer;
import io.ghist.compute.Binned;
import io.ghist.compute.Binning;
import io.ghist.compute.Counts;
import io.ghist.compute.Input;
import io.ghist.compute.KeyLists;
import io.ghist.compute.Query;
import io.ghist.compute.RemoteSession;
import io.ghist.compute.SortedColumn;
import io.ghist.compute.SparseFeatures;
import io.ghist.compute.Tuning;
import io.ghist.index.RawBins;
import io.ghist.quantile.Weights;
import io.ghist.support.Job;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Answers the cut rule's rounds by adding up what the back ends of all parts answer. */
public final class PartsSession implements RemoteSession {
  /** The features share this many buckets, within the limits below. */
  private static final int ROUND_BUCKETS = 1 << 21;

  /**
   * A pass reads whole blocks, so it should serve many features. At this size the cut finder lets
   * 1,024 of them share a round.
   */
  private static final int MIN_BUCKETS = 8192;

  private static final int MAX_BUCKETS = 32768;
  private static final int ENTRIES_PER_SLOT = 16;
  private static final int ENTRIES_PER_GATHERED = 16;

  /** So few keys in all cost less to send than a second pass costs to start. */
  private static final int CHEAP_KEYS = 1 << 19;

  /** The most keys that one pass gathers from features that are sorted whole. */
  private static final int MAX_GATHERED = 1 << 23;

  private static final int BUCKET_BYTES = 32;
  private static final int KEY_BYTES = 16;

  private final Parts parts;
  private final Opener opener;
  private final Census census;
  private final Stamps stamps;
  private final int features;
  private final boolean weighted;
  private final Job job;
  private final long @Nullable [] absentWeights;

  /** Takes an input that has the features of the table, whatever its rows. */
  public PartsSession(Parts parts, Opener opener, Census census, Input outline, Job job) {
    this.parts = parts;
    this.opener = opener;
    this.census = census;
    this.job = job;
    stamps = census.stamps();
    features = outline.count();
    weighted = outline.weighted();
    absentWeights =
        weighted
                && census.isSparse()
                && IntStream.range(0, features).anyMatch(outline::absentIsZero)
            ? parts.sum(weighing(opener, stamps, features), (long) KEY_BYTES * features).counts()
            : null;
  }

  @Override
  public Tuning tuning() {
    int buckets = Math.clamp(ROUND_BUCKETS / features, MIN_BUCKETS, MAX_BUCKETS);
    return new Tuning(
        CHEAP_KEYS / features,
        ENTRIES_PER_SLOT,
        buckets,
        /* slotsPerBin= */ 0,
        buckets,
        buckets,
        ENTRIES_PER_GATHERED,
        buckets,
        false);
  }

  @Override
  public long entries(int column) {
    return census.entries(column);
  }

  @Override
  public long absentWeight(int feature) {
    return absentWeights != null ? absentWeights[feature] : stamps.rows() - entries(feature);
  }

  @Override
  public List<Answer> answer(List<Query> round) {
    long bytes =
        round.stream()
            .mapToLong(q -> (long) BUCKET_BYTES * q.buckets() + (long) KEY_BYTES * q.keyCapacity())
            .sum();
    Tally tally = ask(new Round.Queries(List.copyOf(round), stamps.rows()), bytes);
    List<Answer> answers = new ArrayList<>();
    for (Query query : round) {
      Counts counts = tally.counts(answers.size());
      answers.add(
          new Answer(
              counts != null ? counts : new Counts(query, weighted),
              new KeyLists(query, weighted)));
    }
    tally.drainKeys(
        (query, list, key, weight) -> answers.get(query).lists().add(list, key, weight));
    return answers;
  }

  @Override
  public void sort(int[] wanted, SortedColumn.Reader reader) {
    for (int from = 0, to; from < wanted.length; from = to) {
      long keys = entries(wanted[from]);
      for (to = from + 1; to < wanted.length && keys + entries(wanted[to]) <= MAX_GATHERED; to++) {
        keys += entries(wanted[to]);
      }
      int[] group = Arrays.copyOfRange(wanted, from, to);
      sort(group, gather(group, Math.toIntExact(keys)), reader);
    }
  }

  @Override
  public Binned<RawBins> bin(Binning binning, Arena arena) {
    throw new UnsupportedOperationException("each part is binned where it lies");
  }

  @Override
  public void close() {}

  /** Returns one list for each feature. */
  private KeyLists gather(int[] group, int keys) {
    int[] starts = new int[group.length];
    for (int i = 1; i < group.length; i++) {
      starts[i] = starts[i - 1] + (int) entries(group[i - 1]);
    }
    KeyLists lists =
        new KeyLists(starts, new int[group.length], new long[keys], new long[weighted ? keys : 0]);
    ask(new Round.Everything(group), (long) KEY_BYTES * keys)
        .drainKeys((query, _, key, weight) -> lists.add(query, key, weight));
    return lists;
  }

  private void sort(int[] group, KeyLists lists, SortedColumn.Reader reader) {
    int tasks = Math.min(group.length, job.threads());
    job.forEach(
        tasks,
        task -> {
          SortedColumn column = new SortedColumn(weighted);
          for (int i = task; i < group.length; i += tasks) {
            int size = lists.sizes()[i];
            column.reset(size);
            System.arraycopy(lists.keys(), lists.starts()[i], column.keys(), 0, size);
            if (weighted) {
              System.arraycopy(lists.weights(), lists.starts()[i], column.weights(), 0, size);
            }
            column.grow(size);
            column.sort();
            reader.read(group[i], column);
          }
        });
  }

  private Tally ask(Round round, long bytes) {
    return parts.sum(asking(round, opener, stamps, weighted), bytes);
  }

  private static Parts.Pass<Tally> asking(
      Round round, Opener opener, Stamps stamps, boolean weighted) {
    return part -> {
      Tally tally = new Tally(weighted);
      long start = stamps.firstRow(part.number());
      if (round.concerns(start, stamps.firstRow(part.number() + 1))) {
        part.reread(
            stamps,
            (blocks, row) ->
                opener.open(blocks, part.site(), new Interview(round, start + row, tally)));
      }
      return tally;
    };
  }

  private static Parts.Pass<Totals> weighing(Opener opener, Stamps stamps, int features) {
    return part -> {
      Totals absent = new Totals(features);
      part.reread(
          stamps,
          (blocks, _) ->
              opener.open(
                  blocks,
                  part.site(),
                  (input, _, job) -> {
                    if (input instanceof SparseFeatures sparse) {
                      absent.add(0, Weights.ofAbsent(sparse, job));
                    }
                  }));
      return absent;
    };
  }
}
