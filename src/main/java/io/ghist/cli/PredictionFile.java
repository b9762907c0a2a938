package io.ghist.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ghist.boost.Predictions;
import io.ghist.format.AtomicFile;
import io.ghist.format.CsvText;
import io.ghist.index.CategoryMatch;
import io.ghist.support.Job;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Writes predictions as CSV, with numbers that read back exactly. */
final class PredictionFile {
  private static final int BLOCK_CELLS = 1 << 13;

  /** So many blocks for each thread are formatted before they are written, in order. */
  private static final int BLOCKS_PER_THREAD = 8;

  private final List<String> classes;
  private final List<String> fields;
  private final Predictions predictions;

  PredictionFile(List<String> classes, Predictions predictions) {
    this.classes = classes;
    this.predictions = predictions;
    // Labels such as -1 and 1 stay numbers, as they do in an export.
    fields =
        classes.stream().allMatch(CategoryMatch::isAsWritten)
            ? classes
            : classes.stream().map(CsvText::field).toList();
  }

  void write(Path path, Job job) {
    AtomicFile.write(path, channel -> write(Channels.newOutputStream(channel), job));
  }

  private void write(OutputStream out, Job job) throws IOException {
    out.write(
        CsvText.header(
            Stream.concat(
                    Stream.of("prediction"), classes.stream().map(name -> "probability_" + name))
                .toList()));
    int blockRows = Math.ceilDiv(BLOCK_CELLS, 1 + classes.size());
    int blocks = Math.ceilDiv(predictions.rows(), blockRows);
    for (int done = 0; done < blocks; ) {
      int first = done;
      byte[][] texts =
          new byte[(int) Math.min(blocks - done, (long) job.threads() * BLOCKS_PER_THREAD)][];
      job.forEach(texts.length, i -> texts[i] = lines((first + i) * blockRows, blockRows));
      for (byte[] text : texts) {
        out.write(text);
      }
      done += texts.length;
    }
  }

  private byte[] lines(int from, int most) {
    StringBuilder text = new StringBuilder();
    int to = from + Math.min(most, predictions.rows() - from);
    for (int row = from; row < to; row++) {
      if (classes.isEmpty()) {
        text.append(predictions.value(row));
      } else {
        text.append(fields.get(predictions.likeliest(row)));
      }
      for (int position = 0; position < classes.size(); position++) {
        text.append(',').append(predictions.probability(row, position));
      }
      text.append("\r\n");
    }
    return text.toString().getBytes(UTF_8);
  }
}
