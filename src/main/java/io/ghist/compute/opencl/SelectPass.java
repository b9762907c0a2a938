package io.ghist.compute.opencl;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.ghist.compute.Query;
import io.ghist.compute.Selection;
import io.ghist.compute.Selector;
import io.ghist.data.Column;
import io.ghist.data.ColumnType;
import io.ghist.support.Job;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.ObjIntConsumer;

/** Launches select.cl, with a survey before it and the scans and the sort between its steps. */
final class SelectPass {
  /** The size of a Pick, in 64-bit words. */
  static final int PICK_FIELDS = 4;

  private final Context context;
  private final Precision precision;
  private final List<Selector.Request> requests;
  private final int ranks;
  private final int rows;
  private final Job job;

  /** Takes features that have fewer than 2^31 entries together. */
  SelectPass(
      Context context, Precision precision, List<Selector.Request> requests, int ranks, Job job) {
    this.context = context;
    this.precision = precision;
    this.requests = requests;
    this.ranks = ranks;
    this.job = job;
    rows = Math.multiplyExact(requests.size(), ranks);
  }

  /** Shows nothing to the taker if the keys around the ranks take more than {@code maxBytes}. */
  void run(Columns slices, long maxBytes, ObjIntConsumer<Selection> taker) {
    List<Query.Survey> surveys =
        requests.stream()
            .map(each -> new Query.Survey(each.feature(), each.grid(), false))
            .toList();
    int count = surveys.size();
    try (RoundPlan plan = new RoundPlan(context, precision, surveys, job);
        ClBuffer reaches =
            context.upload(
                Column.of("", requests.stream().mapToInt(Selector.Request::reach).toArray()), job);
        Temporaries memory = new Temporaries(context)) {
      DeviceScan scan = DeviceScan.on(context.device());
      int[] features = plan.features();
      int slots = Math.toIntExact(plan.answerWords() + 1);
      ClBuffer counts = memory.zeros(slots, Integer.BYTES);
      slices.forEach(features, slice -> plan.scan("survey", slice, 0, count, counts));
      scan.exclusiveSum(counts, slots);

      ClBuffer owners = memory.zeros(slots, Integer.BYTES);
      ClBuffer pointers = memory.zeros(rows + 1L, Integer.BYTES);
      launch("aim", plan.buffer(), counts, reaches, ranks, owners, pointers);
      scan.exclusiveSum(pointers, rows + 1);
      ClBuffer filled = memory.zeros(rows, Integer.BYTES);
      int kept = pointers.readInt(rows);
      ColumnType type = precision.keyType();
      if ((long) kept * type.bytes() > maxBytes) {
        return;
      }

      ClBuffer keys = memory.allocate(kept, type.bytes());
      slices.forEach(
          features,
          slice -> plan.scan("collect", slice, 0, count, owners, ranks, pointers, filled, keys));
      DeviceSort.on(context.device())
          .sortRows(pointers, rows, DeviceSort.Records.of(keys, type, kept));

      ClBuffer picks = memory.allocate(rows, PICK_FIELDS * Long.BYTES);
      launch("pick", plan.buffer(), counts, reaches, ranks, pointers, keys, picks);
      MemorySegment downloaded = context.transfers().scratch(picks.byteSize(), job);
      context.transfers().read(picks.handle(), 0, downloaded);
      job.forEach(count, i -> taker.accept(read(downloaded, i), i));
    }
  }

  private void launch(String kernel, Object... arguments) {
    int height = Math.ceilDiv(ranks, context.groupSize());
    context.kernels().launch(precision.roundProgram(), kernel, requests.size(), height, arguments);
  }

  private Selection read(MemorySegment all, int request) {
    long bytes = (long) ranks * PICK_FIELDS * Long.BYTES;
    long[] picks = all.asSlice(request * bytes, bytes).toArray(JAVA_LONG);
    Selection selection = new Selection(2 * ranks);
    for (int at = 0; at < picks.length; at += PICK_FIELDS) {
      int start = (int) picks[at + 2];
      int end = (int) (picks[at + 2] >>> Integer.SIZE);
      int nextEnd = (int) picks[at + 3];
      selection.add(picks[at], start, end);
      selection.add(picks[at + 1], end, nextEnd);
    }
    selection.skipTo(picks[PICK_FIELDS - 1] >>> Integer.SIZE);
    return selection;
  }
}
