/**
 * Exact quantile binning as a stage of a Spark ML pipeline; start at {@link
 * io.ghist.spark.GHistDiscretizer}. Spark is not among ghist's dependencies, and loads only here.
 */
@NullMarked
package io.ghist.spark;

import org.jspecify.annotations.NullMarked;
