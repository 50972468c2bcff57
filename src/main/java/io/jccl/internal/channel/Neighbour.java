package io.jccl.internal.channel;

import io.jccl.internal.link.Inlet;
import io.jccl.internal.link.Links;
import io.jccl.internal.link.Outlet;
import org.jspecify.annotations.Nullable;

/** A channel's two streams to one peer, and how far the current call has come on them. */
final class Neighbour {
    static final long NO_CALL = -1;

    private final Links links;
    private final int peer;
    private final int lane;
    private @Nullable Outlet outlet;
    private @Nullable Inlet inlet;

    /** The stamps of the last calls whose header has gone, and come. */
    long greetedStamp = NO_CALL;

    long heardStamp = NO_CALL;

    Neighbour(Links links, int peer, int lane) {
        this.links = links;
        this.peer = peer;
        this.lane = lane;
    }

    Outlet outlet() {
        if (outlet == null) {
            outlet = links.outlet(peer, lane);
        }
        return outlet;
    }

    Inlet inlet() {
        if (inlet == null) {
            inlet = links.inlet(peer, lane);
        }
        return inlet;
    }

    /** Returns whether the call's memory may still be touched. */
    boolean close() {
        boolean mayRead = outlet != null && outlet.close();
        boolean mayWrite = inlet != null && inlet.close();
        return mayRead || mayWrite;
    }
}
