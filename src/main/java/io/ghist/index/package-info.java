/** What ghist produces: the cuts and the binned matrix. */
@NullMarked
package io.ghist.index;

import org.jspecify.annotations.NullMarked;
