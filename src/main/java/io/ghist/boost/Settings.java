package io.ghist.boost;

import org.jspecify.annotations.Nullable;

/** The settings that {@link Booster.Builder} describes. */
record Settings(
    @Nullable Objective objective,
    int trees,
    int depth,
    double learningRate,
    double lambda,
    double minChildWeight,
    double rowSample,
    double featureSample,
    int patience,
    long seed,
    int threads,
    Booster.Listener listener) {
  Settings with(Objective other) {
    return new Settings(
        other,
        trees,
        depth,
        learningRate,
        lambda,
        minChildWeight,
        rowSample,
        featureSample,
        patience,
        seed,
        threads,
        listener);
  }
}
