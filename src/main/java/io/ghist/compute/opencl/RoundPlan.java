package io.ghist.compute.opencl;

import io.ghist.compute.Query;
import io.ghist.support.Job;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/** A round's queries on the device, as query.cl reads them. */
final class RoundPlan implements AutoCloseable {
  /** With fewer rows than this, a work-group would spend its time on its local tally. */
  private static final int MIN_PART_ROWS = 16384;

  /** A task should write about this many fields. */
  private static final long TASK_FIELDS = 2048;

  private final Context context;
  private final List<? extends Query> round;
  private final Kernels.Program program;
  private final QueryLayout[] layouts;
  private final ClBuffer buffer;

  /** Uploads the queries, by way of the scratch memory. */
  RoundPlan(Context context, Precision precision, List<? extends Query> round, Job job) {
    this.context = context;
    this.round = round;
    program = precision.roundProgram();
    layouts = new QueryLayout[round.size()];
    long planAt = (long) round.size() * QueryLayout.HEADER_FIELDS;
    long answerAt = 0;
    for (int i = 0; i < layouts.length; i++) {
      layouts[i] = new QueryLayout(round.get(i), precision, planAt, answerAt);
      planAt = layouts[i].planEnd();
      answerAt = layouts[i].answerEnd();
    }
    MemorySegment planned = context.transfers().scratch(planAt * Long.BYTES, job);
    int batch = Math.clamp(TASK_FIELDS * layouts.length / planAt, 1, layouts.length);
    job.forEachInBatches(layouts.length, batch, i -> layouts[i].write(planned, i));
    buffer =
        Owner.forResult(
            owner -> {
              ClBuffer plan = owner.own(context.allocate(planned.byteSize()));
              context.transfers().write(plan.handle(), 0, planned);
              return plan;
            });
  }

  ClBuffer buffer() {
    return buffer;
  }

  QueryLayout layout(int query) {
    return layouts[query];
  }

  /** Returns the size of all answers, in 32-bit words. */
  long answerWords() {
    return layouts[layouts.length - 1].answerEnd();
  }

  int[] features() {
    return round.stream().mapToInt(Query::feature).toArray();
  }

  /**
   * Queues a kernel that reads all rows of a slice for the queries {@code from} up to {@code to}.
   *
   * @param more the arguments after those that every kernel of a round takes
   */
  void scan(String kernel, Slice slice, int from, int to, ClBuffer answers, Object... more) {
    int partRows = context.partRows(slice.rows(), to - from, MIN_PART_ROWS);
    launch(kernel, slice, from, to, Math.ceilDiv(slice.rows(), partRows), partRows, answers, more);
  }

  /** The same for one of so many slices that share the samples of some queries. */
  void sample(Slice slice, int slices, int from, int to, ClBuffer answers) {
    int rows = Math.ceilDiv(round.get(from).keyCapacity(), slices);
    launch("sample", slice, from, to, 1, rows, answers);
  }

  private void launch(
      String kernel,
      Slice slice,
      int from,
      int to,
      int parts,
      int partRows,
      ClBuffer answers,
      Object... more) {
    Object[] usual = {
      slice.data(),
      slice.columns(),
      slice.weights(),
      partRows,
      buffer,
      from,
      answers,
      new Kernels.Local(context.localBytes()),
      context.localBytes() / Integer.BYTES
    };
    Object[] all = Arrays.copyOf(usual, usual.length + more.length);
    System.arraycopy(more, 0, all, usual.length, more.length);
    context.kernels().launch(program, kernel, to - from, parts, all);
  }

  @Override
  public void close() {
    buffer.close();
  }
}
