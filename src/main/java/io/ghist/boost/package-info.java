/** Gradient histograms over an index, and a small booster on top of them. It runs on the CPU. */
@NullMarked
package io.ghist.boost;

import org.jspecify.annotations.NullMarked;
