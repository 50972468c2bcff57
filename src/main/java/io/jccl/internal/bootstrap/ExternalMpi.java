package io.jccl.internal.bootstrap;

import io.jccl.api.Communicator;
import io.jccl.internal.comm.OpenCommunicators;
import io.jccl.internal.engine.Network;
import io.jccl.internal.proxy.Proxy;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.transport.SerializedTransport;
import io.jccl.internal.transport.ThreadLevel;
import io.jccl.internal.transport.Transport;
import java.util.function.Supplier;

/**
 * An MPI that the program started, and may end as soon as it has closed its communicators. So whenever none is open,
 * the library has no request in MPI and no thread that could enter it.
 */
final class ExternalMpi implements OpenCommunicators {

    private final ThreadLevel level;
    private final Proxy proxy;
    private final Duplicates duplicates = new Duplicates();
    private int openCommunicators;

    ExternalMpi(ThreadLevel level) {
        this.level = level;
        this.proxy = new Proxy(level);
    }

    /** Collective over the ranks of the transport that {@code duplicate} makes. */
    Communicator open(Supplier<Transport> duplicate, Settings settings) {
        proxy.checkCurrentThread();

        count(1);
        try {
            Transport transport =
                    level == ThreadLevel.SERIALIZED ? SerializedTransport.alone(duplicate) : duplicate.get();
            Network network = new Network(MpiJob.guarded(transport, level), proxy, false);
            Bootstrap root = new Bootstrap(network, this);
            try {
                duplicates.add(network, root);
                return root.open(settings, MpiJob.guarded(Bindings.forData(transport, settings), level));
            } finally {
                root.close();
            }
        } finally {
            count(-1);
        }
    }

    @Override
    public synchronized void count(int change) {
        openCommunicators += change;
        if (openCommunicators == 0) {
            Shutdown.deliver(proxy, duplicates.networks());
            Shutdown.letGo(proxy, duplicates.networks());
        }
    }
}
