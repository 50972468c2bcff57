package io.jccl.launched;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.Jccl;
import io.jccl.api.Communicator;
import io.jccl.api.Config;
import io.jccl.internal.memory.Staging;
import io.jccl.support.Messaging;

/** A program for {@code mpirun}: point-to-point in all its forms, and then a thousand communicators. */
public final class Talk {
    private Talk() {}

    public static void main(String[] arguments) {
        try (Communicator world = Jccl.init(Config.defaults().with("timeout", "60s"))) {
            Messaging.all().forEach(check -> check.accept(world));
            long heldEarly = 0;
            for (int round = 0; round < 1000; round++) {
                try (Communicator part = world.split(0, -world.rank())) {
                    assertThat(part.allGather(world.rank())[0]).isEqualTo(world.size() - 1);
                }
                heldEarly = round == 50 ? Staging.heldBytes() : heldEarly;
            }
            assertThat(Staging.heldBytes() - heldEarly).isLessThan(1 << 20);
            System.out.println("talked");
        }
    }
}
