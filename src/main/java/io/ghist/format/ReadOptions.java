package io.ghist.format;

import io.ghist.support.Internal;
import io.ghist.support.Job;
import io.ghist.support.Memory;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a reader of files needs to know of a build. None of it is needed for a clean file.
 *
 * @param ignored columns that need not be read
 * @param categorical columns that are categories even if they look like numbers or dates
 * @param categories those of saved cuts, by column, or null without such cuts; they stay categories
 *     even if spelled like NA
 * @param missing further texts that mean missing in a text file, as they are written there
 * @param settings what settles an ambiguous text file, by the name of the command's option
 * @param warnings hears of what was read in a way that the user might not expect
 */
@Internal
public record ReadOptions(
    Set<String> ignored,
    Set<String> categorical,
    @Nullable Map<String, List<String>> categories,
    Set<String> missing,
    Map<String, String> settings,
    int threads,
    Consumer<String> warnings,
    Memory memory) {
  /** The working room of a reader's threads together is one of so many parts of the limit. */
  static final int ROOM_PARTS = 3;

  /** Enough to parse a block of text, or to decode a Parquet page or an LZ4 block. */
  private static final long ROOM_PER_THREAD = 8 << 20;

  /** Returns the options of a build with the default settings. */
  public static ReadOptions defaults() {
    Job job = Job.quiet();
    return new ReadOptions(
        Set.of(),
        Set.of(),
        null,
        Set.of(),
        Map.of(),
        job.threads(),
        job.listener()::warning,
        job.memory());
  }

  Advice advice() {
    return categories == null ? Advice.FOR_NEW_CUTS : Advice.FOR_SAVED_CUTS;
  }

  /**
   * Returns a job for the calling thread, which reports no progress. It has only as many threads as
   * the limit on memory has working room for.
   */
  Job newJob() {
    long affordable = memory.share(threads * ROOM_PER_THREAD, ROOM_PARTS) / ROOM_PER_THREAD;
    return new Job((int) Math.min(threads, Math.max(2, affordable)), (_, _) -> {}, memory);
  }
}
