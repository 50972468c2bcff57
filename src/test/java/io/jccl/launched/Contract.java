package io.jccl.launched;

import io.jccl.Jccl;
import io.jccl.api.Communicator;
import io.jccl.api.Config;
import io.jccl.internal.bootstrap.Bindings;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.transport.Binding;
import io.jccl.internal.transport.ThreadLevel;
import io.jccl.internal.transport.Transport;
import io.jccl.support.Jobs;
import io.jccl.support.Soak;
import io.jccl.support.TransportContract;
import java.util.List;

/** A program for {@code mpirun}: the transport contract, over the MPI that it finds, and then the library on top. */
public final class Contract {
    private Contract() {}

    public static void main(String[] arguments) {
        Settings settings = Settings.resolve(Config.defaults());
        Binding binding = Bindings.find(settings);
        binding.start(ThreadLevel.MULTIPLE);
        Transport transport = Bindings.forData(binding.duplicateWorld(), settings);
        TransportContract.check(transport);
        for (String shm : List.of("on", "off")) {
            try (Communicator world = Jccl.init(Jobs.DEADLINE.with("shm", shm))) {
                Soak.run(world, 11, 60);
            }
        }
        binding.finish();
        System.out.println("kept by " + transport.getClass().getSimpleName());
    }
}
