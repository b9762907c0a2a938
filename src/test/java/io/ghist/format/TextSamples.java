package io.ghist.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.zip.GZIPOutputStream;

/** Makes text files for the parsers. */
final class TextSamples {
  private TextSamples() {}

  static Path write(Path file, String text) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    return Files.write(file, file.toString().endsWith(".gz") ? gzip(bytes) : bytes);
  }

  static byte[] gzip(byte[] bytes) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(bytes);
    }
    return packed.toByteArray();
  }

  /** Returns LIBSVM rows of up to {@code width} entries, in no order. */
  static String libsvm(Random random, int rows, int width, boolean grouped) {
    StringBuilder text = new StringBuilder();
    for (int row = 0; row < rows; row++) {
      text.append(decimal(random)).append(grouped ? " qid:" + row / 3 : "");
      random
          .ints(0, 4 * width)
          .distinct()
          .limit(random.nextInt(width + 1))
          .forEach(index -> text.append(' ').append(index).append(':').append(decimal(random)));
      text.append(random.nextInt(5) == 0 ? " # note\r\n" : "\n");
    }
    return text.toString();
  }

  /** Returns a square matrix with entries below the diagonal, some perhaps in the same cell. */
  static String matrixMarket(Random random, String kind, int size, int entries) {
    StringBuilder text = new StringBuilder("%%MatrixMarket matrix coordinate " + kind + "\n%\n");
    text.append(size).append(' ').append(size).append(' ').append(entries).append('\n');
    for (int i = 0; i < entries; i++) {
      int row = random.nextInt(2, size + 1);
      text.append(row).append(' ').append(random.nextInt(1, row));
      if (kind.startsWith("real")) {
        text.append(' ').append(decimal(random));
      } else if (kind.startsWith("integer")) {
        text.append(' ').append(random.nextLong() >> random.nextInt(Long.SIZE));
      }
      text.append('\n');
    }
    return text.toString();
  }

  private static String decimal(Random random) {
    return switch (random.nextInt(5)) {
      case 0 -> Integer.toString(random.nextInt(-2, 10));
      case 1 -> Float.toString((float) random.nextGaussian());
      case 2 -> Double.toString(Double.longBitsToDouble(random.nextLong()));
      case 3 -> random.nextInt(1000) + "." + (random.nextLong() >>> random.nextInt(1, Long.SIZE));
      default -> Double.toString(random.nextDouble());
    };
  }
}
