package io.jccl.launched;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.api.Communicator;
import io.jccl.internal.memory.Staging;
import io.jccl.support.Messaging;

/** Point-to-point in all its forms, and then a thousand communicators. */
final class Talk {
    private Talk() {}

    static void check(Communicator world) {
        Messaging.all().forEach(check -> check.accept(world));
        long heldEarly = 0;
        for (int round = 0; round < 1000; round++) {
            try (Communicator part = world.split(0, -world.rank())) {
                assertThat(part.allGather(world.rank())[0]).isEqualTo(world.size() - 1);
            }
            heldEarly = round == 50 ? Staging.heldBytes() : heldEarly;
        }
        assertThat(Staging.heldBytes() - heldEarly).isLessThan(1 << 20);
    }
}
