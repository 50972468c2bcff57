package io.jccl.internal.bootstrap;

import io.jccl.internal.comm.CommContext;
import io.jccl.internal.comm.OpenCommunicators;
import io.jccl.internal.comm.SharedResources;
import io.jccl.internal.connection.mesh.Address;
import io.jccl.internal.engine.Network;
import io.jccl.internal.settings.Setting;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.tuning.TuningInputs;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The library's own communicator over all ranks of a network. It carries every init but an MPI job's first, and the goodbyes at
 * exit. Its addresses are known without any exchange, so each rank makes it only when it first needs it.
 */
final class RootCommunicator {
    private final Network network;
    private final OpenCommunicators openCommunicators;
    private final List<Address> addresses;
    private @Nullable CommContext context;

    /** Must be made before any other communicator of the network. */
    RootCommunicator(Network network, OpenCommunicators openCommunicators) {
        this.network = network;
        this.openCommunicators = openCommunicators;
        this.addresses = network.firstAddresses();
    }

    synchronized CommContext context() {
        if (context == null) {
            List<String> oneHost = Collections.nCopies(addresses.size(), "");
            context = new SharedResources(
                            network,
                            network.transport(),
                            openCommunicators,
                            // Its calls are few, so connecting to only log(ranks) peers matters more than their speed.
                            Settings.only(Setting.ALGORITHM, "bruck"),
                            TuningInputs.NONE,
                            null,
                            new SharedResources.Placement(oneHost, null, false, 1, 1))
                    .join(addresses);
        }
        return context;
    }

    boolean hasEveryoneLeft() {
        return !network.engines().contains(context().engine());
    }

    /** {@code reason} completes "rank 3 …". */
    void close(String reason) {
        context().engine().shutDown(reason);
    }
}
