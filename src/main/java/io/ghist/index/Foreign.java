package io.ghist.index;

import io.ghist.support.Internal;
import java.util.function.IntPredicate;

/**
 * Where cuts come from whose features have only numbers, until they meet a table.
 *
 * @param source what messages call the file
 * @param listed whether the file mentions the feature with a number
 */
@Internal
public record Foreign(Trainer trainer, String source, IntPredicate listed) {}
