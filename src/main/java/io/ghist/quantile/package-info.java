/** The cut rule, and the rounds of queries that tell it enough about each feature. */
@NullMarked
@Internal
package io.ghist.quantile;

import io.ghist.support.Internal;
import org.jspecify.annotations.NullMarked;
