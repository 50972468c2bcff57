package io.jccl.internal.bench.reproduce;

import io.jccl.Jccl;
import io.jccl.api.Communicator;

/** Prints the seconds that {@code Jccl.init()} takes on this rank. */
public final class JcclInit {
    private JcclInit() {}

    public static void main(String[] args) {
        long startNanos = System.nanoTime();
        try (Communicator _ = Jccl.init()) {
            System.out.println((double) (System.nanoTime() - startNanos) / 1e9);
        }
    }
}
