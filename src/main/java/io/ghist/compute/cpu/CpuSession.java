package io.ghist.compute.cpu;

import io.ghist.compute.Answer;
import io.ghist.compute.Binning;
import io.ghist.compute.Features;
import io.ghist.compute.Query;
import io.ghist.compute.Session;
import io.ghist.compute.Tuning;
import io.ghist.support.Job;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Reads the input where it lies. */
final class CpuSession implements Session {
  private final Features input;
  private final Lookup lookup;
  private final Job job;

  CpuSession(Features input, Lookup lookup, Job job) {
    this.input = input;
    this.lookup = lookup;
    this.job = job;
  }

  @Override
  public Tuning tuning() {
    long rows = input.rows();
    int slots = Math.clamp(rows / 8, 2048, 32768);
    int tracked = Math.min(slots, 8192);
    return new Tuning(4096, slots, tracked, tracked, Math.clamp(rows / 6, 8192, 1 << 21), true);
  }

  @Override
  public List<Answer> answer(List<Query> round) {
    Answer[] answers = new Answer[round.size()];
    job.forEach(
        answers.length, i -> answers[i] = new ColumnScan(input, round.get(i), lookup, job).run());
    return List.of(answers);
  }

  @Override
  public long[][] bin(Binning binning, MemorySegment target) {
    return new DenseBinner(input, binning, target, lookup, job).run();
  }

  @Override
  public void close() {}
}
