package io.ghist.testing;

import java.util.random.RandomGenerator;

/** Distributions that columns have in the wild, and some made to defeat shortcuts. */
public enum Shape {
  NORMAL,
  UNIFORM,
  SORTED,
  CONSTANT,
  FEW_VALUES,
  ROUNDED,
  ZEROS_AT_BOTTOM,
  ZEROS_IN_MIDDLE,
  ZEROS_AT_TOP,
  ZIPF,
  FREQUENT_INTEGERS,
  HEAVY_TAIL,
  NEAR_THOUSAND,
  CLUSTERS,
  OUTLIER,
  TIMESTAMPS,
  EXTREMES,
  MOSTLY_NAN;

  private static final double[] EDGES = {
    0.0,
    -0.0,
    Double.NaN,
    1,
    -1,
    Double.MIN_VALUE,
    -Double.MIN_VALUE,
    Float.MIN_VALUE,
    -Float.MIN_VALUE,
    0x1p-24,
    Double.MAX_VALUE,
    -Double.MAX_VALUE,
    Float.MAX_VALUE,
    -Float.MAX_VALUE,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY
  };

  public double next(RandomGenerator random, int row) {
    double chance = random.nextDouble();
    double normal = 100 * random.nextGaussian();
    return switch (this) {
      case NORMAL -> normal;
      case UNIFORM -> 1000 * chance;
      case SORTED -> row * 0.75;
      case CONSTANT -> 7;
      case FEW_VALUES -> Math.floor(Math.abs(normal) / 40);
      case ROUNDED -> Math.rint(normal) / 10;
      case ZEROS_AT_BOTTOM -> chance < 0.9 ? 0 : Math.abs(normal);
      case ZEROS_IN_MIDDLE -> chance < 0.9 ? 0 : normal;
      case ZEROS_AT_TOP -> chance < 0.9 ? 0 : -Math.abs(normal);
      case ZIPF -> Math.floor(Math.pow(1 - chance, -3));
      case FREQUENT_INTEGERS -> chance < 0.8 ? random.nextInt(200) : random.nextDouble(200);
      case HEAVY_TAIL -> Math.exp(normal / 15);
      case NEAR_THOUSAND -> chance < 0.05 ? -999 : chance < 0.1 ? 0 : 1000 + normal / 1000;
      case CLUSTERS -> Math.pow(5, random.nextInt(9)) * (1 + normal * 1e-8);
      case OUTLIER -> row == 3 ? 1e30 : normal;
      case TIMESTAMPS -> 1.7e18 + 3e16 * chance;
      case EXTREMES ->
          chance < 0.7
              ? EDGES[random.nextInt(EDGES.length)]
              : Double.longBitsToDouble(random.nextLong());
      case MOSTLY_NAN -> chance < 0.97 ? Double.NaN : normal;
    };
  }
}
