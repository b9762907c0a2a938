package io.ghist;

import io.ghist.data.Absent;
import io.ghist.data.Table;
import io.ghist.format.ReadOptions;
import io.ghist.format.TextSetting;
import io.ghist.index.Blanks;
import io.ghist.index.Carried;
import io.ghist.index.FeatureCuts;
import io.ghist.index.HistogramCuts;
import io.ghist.index.Layout;
import io.ghist.support.Job;
import io.ghist.support.Memory;
import io.ghist.support.ProgressListener;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The settings that {@link GHist.Builder} describes.
 *
 * @param carried the columns named for the label, the weight and the group
 * @param missing the missing number or text
 * @param textSettings the values of {@link TextSetting}s, by the name of their option
 */
record Options(
    int maxBins,
    Map<Carried, String> carried,
    List<String> ignored,
    Set<String> categorical,
    @Nullable String missing,
    @Nullable Absent absent,
    Map<String, String> textSettings,
    @Nullable Layout layout,
    int bits,
    Device device,
    int threads,
    Memory memory,
    ProgressListener listener) {
  /** Returns these settings with another device. */
  Options on(Device other) {
    return new Options(
        maxBins,
        carried,
        ignored,
        categorical,
        missing,
        absent,
        textSettings,
        layout,
        bits,
        other,
        threads,
        memory,
        listener);
  }

  /** Returns these settings with other columns to ignore and to take as categories. */
  Options withColumns(List<String> toIgnore, Set<String> asCategories) {
    return new Options(
        maxBins,
        carried,
        toIgnore,
        asCategories,
        missing,
        absent,
        textSettings,
        layout,
        bits,
        device,
        threads,
        memory,
        listener);
  }

  /** Returns a job for the calling thread. */
  Job newJob() {
    return new Job(threads, listener, memory);
  }

  /** Returns a job for the calling thread, with helpers only if they can read the table. */
  Job newJob(Table table) {
    return table.isConfined() ? new Job(1, listener, memory) : newJob();
  }

  Blanks blanks() {
    return Blanks.parse(missing, Objects.requireNonNullElse(absent, Absent.ZERO));
  }

  /** Returns what a reader needs to know, of these settings and of the cuts if there are any. */
  ReadOptions forReading(@Nullable HistogramCuts cuts) {
    // Another trainer's cuts know neither the columns' names nor what is missing.
    HistogramCuts saved = cuts != null && cuts.foreign() == null ? cuts : null;
    Map<String, List<String>> categories = new HashMap<>();
    if (saved != null) {
      saved.features().stream()
          .filter(FeatureCuts::isCategorical)
          .forEach(feature -> categories.put(feature.name(), feature.categories()));
    }
    Set<String> texts = new HashSet<>(categorical);
    texts.addAll(categories.keySet());
    String missingText = (saved != null ? saved.blanks() : blanks()).text();
    return new ReadOptions(
        Set.copyOf(ignored),
        texts,
        saved == null ? null : categories,
        missingText == null ? Set.of() : Set.of(missingText),
        textSettings,
        threads,
        listener::warning,
        memory);
  }
}
