/** Views of columns in host or device memory, and the integer keys that order their values. */
@NullMarked
package io.ghist.data;

import org.jspecify.annotations.NullMarked;
