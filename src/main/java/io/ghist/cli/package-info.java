/** The {@code ghist} command. */
@NullMarked
@Internal
package io.ghist.cli;

import io.ghist.support.Internal;
import org.jspecify.annotations.NullMarked;
