package io.ghist.cli;

import io.ghist.format.IndexJson;
import io.ghist.index.FeatureCuts;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.support.Sizes;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "inspect", description = "Shows an index's shape and features.")
final class InspectCommand extends IndexCommand {
  private final PrintStream out;

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  InspectCommand(PrintStream out) {
    this.out = out;
  }

  @Override
  void run(GHistIndexMatrix index) throws IOException {
    if (json) {
      IndexJson.writeOverview(index, out);
      return;
    }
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
