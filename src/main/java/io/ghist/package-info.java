/** The entry point: {@link io.ghist.GHist} runs the pipeline from a table to a histogram index. */
@NullMarked
package io.ghist;

import org.jspecify.annotations.NullMarked;
