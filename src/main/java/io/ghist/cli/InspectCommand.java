package io.ghist.cli;

import io.ghist.format.IndexFile;
import io.ghist.format.IndexJson;
import io.ghist.index.FeatureCuts;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.support.Sizes;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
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
    List<List<String>> lines = Terminal.overview(index);
    lines.add(List.of("size", Sizes.bytes(index.indexBytes())));
    Terminal.print(out, lines);
    out.println();
    List<List<String>> features = new ArrayList<>();
    features.add(List.of("feature", "type", "bins", "missing", "cuts"));
    for (int f = 0; f < index.features(); f++) {
      FeatureCuts feature = index.cuts().feature(f);
      List<Number> cuts = feature.values();
      features.add(
          List.of(
              feature.name(),
              feature.type().toString(),
              Terminal.format("%,d", feature.bins()),
              Terminal.format("%,d", index.missingCount(f)),
              switch (cuts.size()) {
                case 0 -> "none";
                case 1 -> cuts.getFirst().toString();
                default -> cuts.getFirst() + " to " + cuts.getLast();
              }));
    }
    Terminal.print(out, features);
  }
}
