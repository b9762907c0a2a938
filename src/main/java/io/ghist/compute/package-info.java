/** What a back end implements: open an input, answer rounds of queries on it, bin it. */
@NullMarked
@Internal
package io.ghist.compute;

import io.ghist.support.Internal;
import org.jspecify.annotations.NullMarked;
