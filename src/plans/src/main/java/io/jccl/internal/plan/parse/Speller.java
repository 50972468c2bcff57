package io.jccl.internal.plan.parse;

import java.util.Collection;

/** Suggests what a misspelt word of a file probably meant. */
@FunctionalInterface
public interface Speller {
    String nearest(String word, Collection<String> candidates);
}
