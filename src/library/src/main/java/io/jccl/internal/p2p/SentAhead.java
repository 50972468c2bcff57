package io.jccl.internal.p2p;

import io.jccl.api.Communicator;
import io.jccl.internal.connection.mesh.Connections;
import io.jccl.internal.connection.net.StagedTransfer;
import io.jccl.internal.memory.Region;
import io.jccl.internal.operation.Failure;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The payloads of long buffered messages, where MPI allows no background thread. They are handed to MPI at once, with no
 * go-ahead, so that they arrive even while their sender waits in a call of MPI's own.
 */
final class SentAhead {
    static final int MAX_BYTES = 1 << 30;

    /** One payload on its way here, and the receive that has matched it, if any. */
    static final class Arrival {
        private final StagedTransfer transfer;
        private final Endpoint from;
        private final long address;
        private boolean complete;
        private @Nullable Receive receive;

        private Arrival(StagedTransfer transfer, Endpoint from, int bytes) {
            this.transfer = transfer;
            this.from = from;
            this.address = transfer.stage(bytes);
            transfer.start(address, bytes, false);
        }
    }

    private record Departure(Send send, StagedTransfer transfer) {}

    private final Connections connections;
    private final Deque<Departure> departures = new ArrayDeque<>();
    private final Deque<Arrival> arriving = new ArrayDeque<>();
    private final Set<Arrival> undelivered = new LinkedHashSet<>();
    private int underWay;

    SentAhead(Connections connections) {
        this.connections = connections;
    }

    boolean isBusy() {
        return underWay > 0;
    }

    /** For a send whose envelope has just gone. */
    void send(Send send) {
        StagedTransfer transfer = connections.aheadTo(send.peer);
        transfer.start(send.region.address(0), (int) send.bytes, false);
        departures.add(new Departure(send, transfer));
        underWay++;
    }

    /** Posts the MPI receive for a payload as soon as its envelope comes: MPI matches them in that order, not in the program's. */
    Arrival expect(Endpoint from, int peer, long bytes) {
        Arrival arrival = new Arrival(connections.aheadFrom(peer), from, (int) bytes);
        arriving.add(arrival);
        undelivered.add(arrival);
        underWay++;
        return arrival;
    }

    /** Ends a matched receive, now or when its payload has come. */
    void deliver(Arrival arrival, Receive receive) {
        arrival.receive = receive;
        if (arrival.complete) {
            receive.store(Region.ADDRESSES, arrival.address, 0, receive.bytes);
            undelivered.remove(arrival);
            arrival.transfer.close();
            receive.finish(receive.outcome);
        }
    }

    /** Looks at the next of each direction, and returns whether anything moved. */
    boolean progress() {
        int before = underWay;
        Departure departure = departures.poll();
        if (departure != null && departure.transfer().isFinished()) {
            underWay--;
            departure.transfer().close();
            departure.send().end(null);
        } else if (departure != null) {
            departures.add(departure);
        }
        Arrival arrival = arriving.peek();
        if (arrival != null && arrival.transfer.isFinished()) {
            underWay--;
            arriving.remove().complete = true;
            // The envelope is counted only now,
            // so that the communicator's tags are not reused while MPI still holds the payload.
            arrival.from.envelopesReceived++;
            if (arrival.receive != null) {
                deliver(arrival, arrival.receive);
            }
        } else if (arrival != null) {
            arriving.add(arriving.remove());
        }
        return underWay != before;
    }

    void forEachReceive(Consumer<Message> visitor) {
        for (Arrival arrival : arriving) {
            if (arrival.receive != null) {
                visitor.accept(arrival.receive);
            }
        }
    }

    void dropArrivals(Failure failure) {
        underWay -= arriving.size();
        arriving.clear();
        for (Arrival arrival : undelivered) {
            arrival.transfer.close();
            if (arrival.receive != null) {
                arrival.receive.finish(failure);
            }
        }
        undelivered.clear();
    }

    /** Gives up the sends to a peer, or to any. MPI may still read their copies. */
    void dropDepartures(int peerOrAny) {
        for (Iterator<Departure> all = departures.iterator(); all.hasNext(); ) {
            Departure departure = all.next();
            if (peerOrAny == Communicator.ANY_SOURCE || peerOrAny == departure.send().peer) {
                all.remove();
                underWay--;
                if (departure.transfer().close()) {
                    departure.send().leaveMemoryTo(connections.leftovers());
                }
                departure.send().end(null);
            }
        }
    }
}
