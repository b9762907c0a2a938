package io.ghist.cli;

import io.ghist.data.Unit;
import io.ghist.format.IndexFile;
import io.ghist.format.IndexJson;
import io.ghist.index.FeatureCuts;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.support.Sizes;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.commons.cli.Option;

final class InspectCommand implements Command {
  private static final Option JSON = Option.builder().longOpt("json").desc("Print JSON.").get();

  @Override
  public Syntax syntax() {
    return new Syntax(
        "inspect", "INDEX", "Shows an index's shape and features.", List.of(JSON), List.of());
  }

  @Override
  public void run(Arguments arguments, PrintStream out, PrintStream err) throws IOException {
    try (GHistIndexMatrix index = IndexFile.read(arguments.index())) {
      if (arguments.has(JSON)) {
        IndexJson.writeOverview(index, out);
      } else {
        print(index, out);
      }
    }
  }

  private static void print(GHistIndexMatrix index, PrintStream out) {
    List<List<String>> lines = Terminal.overview(index.info());
    lines.add(List.of("size", Sizes.bytes(index.indexBytes())));
    Terminal.print(out, lines);
    out.println();
    List<List<String>> features = new ArrayList<>();
    features.add(List.of("feature", "type", "bins", "missing", "cuts or categories"));
    for (int f = 0; f < index.features(); f++) {
      FeatureCuts feature = index.cuts().feature(f);

      features.add(
          List.of(
              feature.name(),
              feature.unit() == Unit.NONE ? feature.typeName() : feature.unit().toString(),
              Terminal.format("%,d", feature.bins()),
              Terminal.format("%,d", index.missingCount(f)),
              span(feature)));
    }
    Terminal.print(out, features);
  }

  /** Words the first and the last cut or category. */
  private static String span(FeatureCuts feature) {
    List<?> all = feature.isCategorical() ? feature.categories() : feature.values();
    Function<Object, String> word =
        value -> value instanceof Long whole ? feature.unit().format(whole) : value.toString();
    String span =
        switch (all.size()) {
          case 0 -> "none";
          case 1 -> word.apply(all.getFirst());
          default -> word.apply(all.getFirst()) + " to " + word.apply(all.getLast());
        };
    return feature.otherBin().isPresent() ? span + ", and others" : span;
  }
}
