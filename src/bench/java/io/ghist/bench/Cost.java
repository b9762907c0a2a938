package io.ghist.bench;

import java.util.stream.Stream;

/**
 * What one path or peer takes for a build.
 *
 * @param millis the time of a warm build; NaN if it was not measured, as the others may be
 * @param firstMillis the time of a process's first build
 * @param megabytes by how much that one raised the process's resident memory, at its peak
 */
record Cost(double millis, double firstMillis, double megabytes) {
  static final Cost UNKNOWN = new Cost(Double.NaN, Double.NaN, Double.NaN);

  /** Reads the three numbers that end a line of fields. */
  static Cost parse(String[] fields) {
    double[] numbers =
        Stream.of(fields).skip(fields.length - 3).mapToDouble(Double::parseDouble).toArray();
    return new Cost(numbers[0], numbers[1], numbers[2]);
  }
}
