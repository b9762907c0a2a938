/**
 * ghist for Smile: {@link io.ghist.smile.SmileTables} indexes its frames, {@link
 * io.ghist.smile.GHistTransform} bins them, and {@link io.ghist.smile.GHistClassifier} and {@link
 * io.ghist.smile.GHistRegression} train on the index. Smile is under the GPL, is not among ghist's
 * dependencies, and loads only here.
 */
@NullMarked
package io.ghist.smile;

import org.jspecify.annotations.NullMarked;
