/** The Java back end. */
@NullMarked
@Internal
package io.ghist.compute.cpu;

import io.ghist.support.Internal;
import org.jspecify.annotations.NullMarked;
