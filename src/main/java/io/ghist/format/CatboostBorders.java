package io.ghist.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ghist.data.Absent;
import io.ghist.index.HistogramCuts;
import io.ghist.index.Trainer;
import io.ghist.support.GHistException;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;

/**
 * CatBoost's borders: a line for each, with the feature's number, the border and perhaps a mode for
 * NaN. Under the modes Min and Max one more border, the least or the greatest float32, gives NaN a
 * bin. That one is no cut, since ghist keeps missing cells apart.
 */
final class CatboostBorders {
  private static final Pattern LINE =
      Pattern.compile("\\s*(\\d{1,9})\\s+(\\S+)(?:\\s+(Min|Max|Forbidden))?\\s*");

  private CatboostBorders() {}

  static void write(HistogramCuts cuts, IntPredicate hasMissing, OutputStream out)
      throws IOException {
    Writer text = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
    for (int f = 0; f < cuts.features().size(); f++) {
      String end = "\n";
      if (hasMissing.test(f) && !cuts.feature(f).isCategorical()) {
        end = "\tMin\n";
        text.write(f + "\t" + (double) -Float.MAX_VALUE + end);
      }
      for (double border : TrainerExport.bounds(cuts.feature(f), Trainer.CATBOOST)) {
        text.write(f + "\t" + TrainerExport.text(border) + end);
      }
    }
    text.flush();
  }

  static HistogramCuts read(InputStream in, String source) throws IOException {
    BufferedReader text = new BufferedReader(new InputStreamReader(in, UTF_8));
    Map<Integer, DoubleStream.Builder> borders = new HashMap<>();
    long number = 0;
    for (String line = text.readLine(); line != null; line = text.readLine()) {
      number++;
      if (line.isBlank()) {
        continue;
      }
      Matcher parts = LINE.matcher(line);
      float border = parts.matches() ? (float) JsonNumbers.parse(parts.group(2)) : Float.NaN;
      if (Float.isNaN(border)) {
        throw new GHistException(
            "%s is neither a ghist index, JSON nor CatBoost's borders: line %d is not a feature's number, a border and perhaps Min or Max"
                .formatted(source, number));
      }
      DoubleStream.Builder own =
          borders.computeIfAbsent(Integer.valueOf(parts.group(1)), _ -> DoubleStream.builder());
      boolean setsNanApart =
          (border == -Float.MAX_VALUE && "Min".equals(parts.group(3)))
              || (border == Float.MAX_VALUE && "Max".equals(parts.group(3)));
      if (!setsNanApart) {
        own.add(border);
      }
    }
    try {
      NumberedCuts cuts = new NumberedCuts(Trainer.CATBOOST);
      borders.forEach((feature, own) -> cuts.addBounds(feature, own.build()));
      return cuts.finish(source, Absent.ZERO);
    } catch (IllegalArgumentException e) {
      throw new GHistException(source + ": " + e.getMessage(), e);
    }
  }
}
