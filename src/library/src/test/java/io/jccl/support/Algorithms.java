package io.jccl.support;

import io.jccl.internal.algorithm.Algorithm;
import io.jccl.internal.algorithm.Catalog;
import io.jccl.internal.schedule.Collective;
import java.util.List;
import java.util.stream.Stream;

/** The catalogue, by the names that the {@code algorithm} setting takes. */
public final class Algorithms {
    private Algorithms() {}

    public static List<String> names() {
        return Stream.of(Collective.values())
                .flatMap(collective -> Catalog.of(collective).stream())
                .map(Algorithm::name)
                .distinct()
                .toList();
    }

    public static List<Collective> collectivesWith(String name) {
        return Stream.of(Collective.values())
                .filter(collective -> Catalog.of(collective).stream()
                        .anyMatch(algorithm -> algorithm.name().equals(name)))
                .toList();
    }
}
