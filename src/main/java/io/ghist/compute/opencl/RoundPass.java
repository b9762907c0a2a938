package io.ghist.compute.opencl;

import io.ghist.compute.Answer;
import io.ghist.compute.Query;
import io.ghist.support.Job;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Answers one round: per slice, one launch for each kind of query and one download. */
final class RoundPass {
  /** A task should read about this many words of the answers. */
  private static final long TASK_WORDS = 1 << 14;

  private final Context context;
  private final Precision precision;
  private final Job job;

  /** The round's positions in the plan's order, which puts those of one kernel side by side. */
  private final int[] order;

  private final List<Query> planned;
  private final Answer[] answers;

  RoundPass(Context context, Precision precision, List<Query> round, Job job) {
    this.context = context;
    this.precision = precision;
    this.job = job;
    order =
        IntStream.range(0, round.size())
            .boxed()
            .sorted(Comparator.comparing(i -> kernelFor(round.get(i))))
            .mapToInt(i -> i)
            .toArray();
    planned = Arrays.stream(order).mapToObj(round::get).toList();
    answers = new Answer[round.size()];
  }

  List<Answer> run(Columns slices) {
    try (RoundPlan plan = new RoundPlan(context, precision, planned, job);
        ClBuffer found = context.allocate(plan.answerWords() * Integer.BYTES)) {
      MemorySegment downloaded = context.transfers().scratch(found.byteSize(), job);
      int[] features = plan.features();
      int sliceCount = slices.sliceCount(features);
      int batch = Math.clamp(TASK_WORDS * order.length / (1 + plan.answerWords()), 1, order.length);
      slices.forEach(
          features,
          slice -> {
            found.clear();
            launch(slice, sliceCount, plan, found);
            context.transfers().read(found.handle(), 0, downloaded);
            job.forEachInBatches(
                order.length, batch, at -> add(order[at], plan.layout(at).read(downloaded)));
          });
    }
    return List.of(answers);
  }

  private void launch(Slice slice, int sliceCount, RoundPlan plan, ClBuffer found) {
    for (int from = 0, to; from < order.length; from = to) {
      String kernel = kernelFor(planned.get(from));
      to = from + 1;
      while (to < order.length && kernelFor(planned.get(to)).equals(kernel)) {
        to++;
      }
      if (planned.get(from) instanceof Query.Sample) {
        plan.sample(slice, sliceCount, from, to, found);
      } else {
        plan.scan(kernel, slice, from, to, found);
      }
    }
  }

  private void add(int query, Answer part) {
    if (answers[query] == null) {
      answers[query] = part;
    } else {
      answers[query].add(part);
    }
  }

  private static String kernelFor(Query query) {
    return switch (query) {
      case Query.Sample _ -> "sample";
      case Query.Survey _ -> "survey";
      case Query.Probe _ -> "probe";
    };
  }
}
