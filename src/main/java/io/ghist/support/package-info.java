/** Errors, progress, cancellation, threads and off-heap memory. */
@NullMarked
package io.ghist.support;

import org.jspecify.annotations.NullMarked;
