/**
 * A table in parts that may lie on many machines: its rows as blocks, and passes over them whose
 * results add up. It knows no cluster; a front end supplies {@link io.ghist.parts.Parts}.
 */
@NullMarked
@Internal
package io.ghist.parts;

import io.ghist.support.Internal;
import org.jspecify.annotations.NullMarked;
