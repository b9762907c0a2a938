/** Files in and out. */
@NullMarked
package io.ghist.format;

import org.jspecify.annotations.NullMarked;
