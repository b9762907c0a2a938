package io.ghist.compute.opencl;

import io.ghist.compute.Answer;
import io.ghist.compute.Query;
import io.ghist.support.Job;
import java.lang.foreign.MemorySegment;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Answers one round: per slice, one launch for each kind of query and one download. */
final class RoundPass {

  /** With fewer rows than this, a work-group would spend its time on its local tally. */
  private static final int MIN_PART_ROWS = 16384;

  private final Context context;
  private final List<Query> round;
  private final Job job;
  private final Kernels.Program program;
  private final QueryLayout[] layouts;

  /** The queries in the plan's order, which puts those of one kernel side by side. */
  private final int[] order;

  private final Answer[] answers;

  RoundPass(Context context, Precision precision, List<Query> round, Job job) {
    this.context = context;
    this.round = round;
    this.job = job;
    program = precision.roundProgram();
    order =
        IntStream.range(0, round.size())
            .boxed()
            .sorted(Comparator.comparing(i -> kernelFor(round.get(i))))
            .mapToInt(i -> i)
            .toArray();
    layouts = new QueryLayout[round.size()];
    long planAt = (long) round.size() * QueryLayout.HEADER_FIELDS;
    long answerAt = 0;
    for (int i = 0; i < layouts.length; i++) {
      layouts[i] = new QueryLayout(round.get(i), precision, planAt, answerAt);
      planAt = layouts[i].planEnd();
      answerAt = layouts[i].answerEnd();
    }
    answers = new Answer[round.size()];
  }

  List<Answer> run(Columns slices) {
    QueryLayout last = layouts[layouts.length - 1];
    long planBytes = last.planEnd() * Long.BYTES;
    long answerBytes = last.answerEnd() * Integer.BYTES;
    MemorySegment scratch = context.transfers().scratch(Math.max(planBytes, answerBytes), job);
    try (ClBuffer plan = context.allocate(planBytes);
        ClBuffer found = context.allocate(answerBytes)) {
      MemorySegment planned = scratch.asSlice(0, planBytes);
      job.forEachInBatches(order.length, 64, at -> layouts[order[at]].write(planned, at));
      context.transfers().write(plan.handle(), 0, planned);
      MemorySegment downloaded = scratch.asSlice(0, answerBytes);
      int[] features = round.stream().mapToInt(Query::feature).toArray();
      int sliceCount = slices.sliceCount(features);
      slices.forEach(
          features,
          slice -> {
            found.clear();
            launch(slice, sliceCount, plan, found);
            context.transfers().read(found.handle(), 0, downloaded);
            job.forEach(answers.length, i -> add(i, layouts[i].read(downloaded)));
          });
    }
    return List.of(answers);
  }

  private void launch(Slice slice, int sliceCount, ClBuffer plan, ClBuffer found) {
    for (int from = 0, to; from < order.length; from = to) {
      Query query = round.get(order[from]);
      to = from + 1;
      while (to < order.length && kernelFor(round.get(order[to])).equals(kernelFor(query))) {
        to++;
      }
      boolean sample = query instanceof Query.Sample;
      int partRows =
          sample
              ? Math.ceilDiv(query.keyCapacity(), sliceCount)
              : context.partRows(slice.rows(), to - from, MIN_PART_ROWS);
      context
          .kernels()
          .launch(
              program,
              kernelFor(query),
              to - from,
              sample ? 1 : Math.ceilDiv(slice.rows(), partRows),
              slice.data(),
              slice.columns(),
              slice.weights(),
              partRows,
              plan,
              from,
              found,
              new Kernels.Local(context.localBytes()),
              context.localBytes() / Integer.BYTES);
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
