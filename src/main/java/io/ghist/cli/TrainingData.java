package io.ghist.cli;

import static java.util.Objects.requireNonNull;

import io.ghist.GHist;
import io.ghist.data.Table;
import io.ghist.format.IndexFile;
import io.ghist.format.OpenTable;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HistogramCuts;
import io.ghist.support.GHistException;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.commons.cli.Option;
import org.jspecify.annotations.Nullable;

/** Gets the indexes that {@code ghist train} learns from, and checks that they suit its options. */
final class TrainingData {
  private final Arguments arguments;
  private final BuildOptions options;
  private final GHist.Builder settings;
  private final ProgressLine progress;

  TrainingData(
      Arguments arguments, BuildOptions options, GHist.Builder settings, ProgressLine progress) {
    this.arguments = arguments;
    this.options = options;
    this.settings = settings;
    this.progress = progress;
  }

  GHistIndexMatrix training(Source source, @Nullable Source validation) {
    if (source.isIndex()) {
      String reason = "cannot apply to the saved index " + source.first();
      arguments.refuse(BuildOptions.BINNING, reason);
      if (validation == null || validation.isIndex()) {
        arguments.refuse(BuildOptions.READING, reason);
      }
    }
    return checked(
        source.isIndex() ? IndexFile.read(source.first()) : build(source),
        carried -> {
          for (Option role : BuildOptions.ROLES) {
            checkRole(source, carried, role.getLongOpt(), arguments.text(role));
          }
          if (!carried.containsKey("label")) {
            throw new GHistException(source.first() + " has no label; build it again with --label");
          }
        });
  }

  /** The validation rows' label and weight are the columns that the training rows' are. */
  GHistIndexMatrix validation(Source source, GHistIndexMatrix train) {
    Map<String, String> names = train.info().carried();
    String label = requireNonNull(names.get("label"));
    String weight = names.get("weight");
    settings.label(label);
    if (weight != null) {
      settings.weight(weight);
    }
    return checked(
        source.binned(
            settings.build(),
            options,
            train.cuts(),
            "the training data; give its table instead, or build both with the same --cuts"),
        carried -> {
          checkRole(source, carried, "label", label);
          if (weight != null && !carried.containsKey("weight")) {
            progress.warning(
                "%s has no weight '%s', so its rows count alike".formatted(source.first(), weight));
          }
        });
  }

  private GHistIndexMatrix build(Source source) {
    GHist reader = settings.build();
    HistogramCuts saved = options.savedCuts();
    try (OpenTable input =
        saved == null ? reader.open(source.files()) : reader.open(source.files(), saved)) {
      Table table = input.table();
      String own = table.marks().label();
      if (!arguments.has(BuildOptions.LABEL)
          && (own == null || options.ignored(table).contains(own))) {
        throw new UsageException("--label COL is missing, which names the column to predict");
      }
      GHist ghist = options.forTable(reader, table);
      return saved == null ? ghist.index(table) : ghist.index(table, saved);
    }
  }

  /** Saved cuts let a table lack the column, and a saved index may carry another. */
  private static void checkRole(
      Source source, Map<String, String> carried, String role, @Nullable String asked) {
    String own = carried.get(role);
    if (asked == null || asked.equals(own)) {
      return;
    }
    throw new GHistException(
        source.isIndex()
            ? "%s has %s, not '%s'; build it again with --%s %s"
                .formatted(
                    source.first(),
                    own == null ? "no " + role : "the " + role + " '" + own + "'",
                    asked,
                    role,
                    asked)
            : "%s has no column '%s' for the %s".formatted(source.first(), asked, role));
  }

  /** Shows a check the names of an index's carried columns, and closes the index if it throws. */
  private static GHistIndexMatrix checked(
      GHistIndexMatrix index, Consumer<Map<String, String>> check) {
    try {
      check.accept(index.info().carried());
      return index;
    } catch (RuntimeException e) {
      index.close();
      throw e;
    }
  }
}
