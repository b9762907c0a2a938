package io.ghist.format;

import io.ghist.testing.ArrowData;
import io.ghist.testing.Samples;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** An input of each kind that decodes to more than the least limit on memory. */
final class LongInputs {
  static final int ROWS = 140_000;

  private LongInputs() {}

  /** The names of dense inputs whose cells all follow from {@link #step}. */
  static List<String> stepped() {
    return List.of(
        "a.csv",
        "a.tsv",
        "a.csv.gz",
        "a.arff",
        "parts",
        "strings.arrow",
        "long-none.parquet",
        "long-snappy.parquet",
        "long-gzip.parquet",
        "long-lz4.parquet",
        "long-brotli.parquet",
        "long-zstd.parquet",
        "long-zstd.feather",
        "long-lz4.feather");
  }

  static List<String> others() {
    return List.of(
        "a.svm", "a.svm.gz", "a.mtx", "long-map.parquet", "long-map.feather", "a.arrow.gz");
  }

  /** What a row holds, as in make.py. */
  static Integer step(int row) {
    return row / 997 % 7 == 6 ? null : row / 997 % 7;
  }

  static Path write(String name, Path folder) throws IOException {
    Path file = folder.resolve(name);
    return switch (name) {
      case "a.csv", "a.csv.gz" -> TextSamples.write(file, "x,i,s\n" + rows(0, ROWS, "NA"));
      case "a.tsv" -> TextSamples.write(file, ("x,i,s\n" + rows(0, ROWS, "NA")).replace(',', '\t'));
      case "a.arff" ->
          TextSamples.write(
              file,
              "@relation r\n@attribute x real\n@attribute i integer\n@attribute s string\n@data\n"
                  + rows(0, ROWS, "?"));
      case "parts" -> parts(Files.createDirectory(file));
      case "strings.arrow" -> strings(name, folder);
      case "a.svm", "a.svm.gz" ->
          TextSamples.write(file, TextSamples.libsvm(new Random(1), 20_000, 8, true));
      case "a.mtx" ->
          TextSamples.write(
              file,
              "%%MatrixMarket matrix coordinate real general\n"
                  + (ROWS + " 9 " + ROWS + "\n")
                  + lines(0, ROWS, row -> (ROWS - row) + " " + (row % 9 + 1) + " " + row % 1000));
      case "a.arrow.gz" -> {
        Path plain = ArrowData.write(Samples.everyType(20_000), folder.resolve("plain.arrow"));
        yield Files.write(file, TextSamples.gzip(Files.readAllBytes(plain)));
      }
      default -> {
        try (InputStream in = LongInputs.class.getResourceAsStream("/parquet/" + name)) {
          yield Files.write(file, in.readAllBytes());
        }
      }
    };
  }

  /** The parts are short enough that some have only missing cells. */
  private static Path parts(Path folder) throws IOException {
    for (int from = 0; from < ROWS; from += 700) {
      TextSamples.write(
          folder.resolve("part-%06d.csv".formatted(from)),
          "x,i,s\n" + rows(from, from + 700, "NA"));
    }
    return folder;
  }

  private static Path strings(String name, Path folder) throws IOException {
    Object[] cells =
        IntStream.range(0, ROWS)
            .mapToObj(row -> step(row) == null ? null : "t" + step(row))
            .toArray();
    try (ArrowSamples arrow = new ArrowSamples(folder)) {
      return arrow.write(
          name,
          CodecType.LZ4_FRAME,
          VectorSchemaRoot.of(arrow.vector(ArrowType.Utf8.INSTANCE, cells)));
    }
  }

  private static String rows(int from, int to, String missing) {
    return lines(
        from,
        to,
        row ->
            step(row) == null
                ? String.join(",", missing, missing, missing)
                : step(row) + ".0," + step(row) + ",t" + step(row));
  }

  private static String lines(int from, int to, IntFunction<String> line) {
    return IntStream.range(from, to).mapToObj(line).collect(Collectors.joining("\n", "", "\n"));
  }
}
