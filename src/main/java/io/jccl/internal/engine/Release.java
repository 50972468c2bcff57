package io.jccl.internal.engine;

import io.jccl.internal.connection.mesh.Connections;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.watchdog.Departures;

/** Gives back what a closed communicator held: its tags and its shared memory. */
record Release(Network network, Connections connections, Departures departures, LooseEnds looseEnds) {
    /** Once nobody can touch the communicator any more. */
    void after(CloseProtocol closing) {
        network.release(connections.address(connections.rank()), closing.isClean());
        network.drains().add(connections.leftovers(), departures.isSpoiltForAll());
        if (!departures.isDiscarded()) {
            connections.free();
        }
        Failure mistake = closing.isOrderly() ? looseEnds.checkAfterGoodbyes() : null;
        if (mistake != null) {
            network.noteLateFailure(mistake);
        }
    }

    /** For one that some ranks may never have made. Its tags stay taken. */
    void afterDiscard() {
        network.release(connections.address(connections.rank()), false);
        network.drains().add(connections.leftovers(), false);
    }
}
