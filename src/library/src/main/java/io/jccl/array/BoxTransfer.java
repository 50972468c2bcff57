package io.jccl.array;

import io.jccl.api.Blocks;
import io.jccl.api.Box;
import io.jccl.api.Communicator;
import io.jccl.api.Operations;
import io.jccl.api.Prepared;
import io.jccl.api.Request;
import io.jccl.api.Span;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A redistribution's pair of spans, cut into a part for each peer. The parts are views, so nothing is packed. */
final class BoxTransfer {
    private final Routes routes;
    private final Side send;
    private final Side recv;

    /** The messages that {@link #start} sends outside a clique. Made late, as preparing refuses a confined arena. */
    private @Nullable Prepared messages;

    BoxTransfer(Routes routes, Span send, Box from, Span recv, Box to) {
        this.routes = routes;
        List<Span> sent = new ArrayList<>();
        List<Span> received = new ArrayList<>();
        for (Routes.Peer peer : routes.peers) {
            sent.add(cut(send, from, peer.sent()));
            received.add(cut(recv, to, peer.received()));
        }
        this.send = Side.of(send, sent);
        this.recv = Side.of(recv, received);
    }

    boolean isFor(Span otherSend, Span otherRecv) {
        return isSame(send.whole, otherSend) && isSame(recv.whole, otherRecv);
    }

    void run() {
        Communicator clique = routes.clique;
        if (clique != null) {
            clique.allToAllV(send.joined, send.blocks, recv.joined, recv.blocks);
            return;
        }
        routes.everyone.group(this::post);
    }

    Request start() {
        Communicator clique = routes.clique;
        if (clique != null) {
            return clique.async().allToAllV(send.joined, send.blocks, recv.joined, recv.blocks);
        }
        if (messages == null) {
            messages = Prepared.all(post(routes.everyone.prepare()));
        }
        return messages.start();
    }

    void close() {
        if (messages != null) {
            messages.close();
        }
    }

    /**
     * The receives come first, in rank order. The sends begin with the next rank up, so that ranks do not all turn to
     * one receiver, and end with this rank's own part, which is then copied while the others travel.
     */
    private <R> List<R> post(Operations<R> operations) {
        List<Routes.Peer> peers = routes.peers;
        List<R> posted = new ArrayList<>(2 * peers.size());
        int own = 0;
        String name = "recv";
        try {
            for (int i = 0; i < peers.size(); i++) {
                own = peers.get(i).rank() == routes.everyone.rank() ? i : own;
                if (recv.parts.get(i).count() > 0) {
                    posted.add(operations.recv(recv.parts.get(i), peers.get(i).rank(), 0));
                }
            }
            name = "send";
            for (int ahead = 1; ahead <= peers.size(); ahead++) {
                int i = (own + ahead) % peers.size();
                if (send.parts.get(i).count() > 0) {
                    posted.add(operations.send(send.parts.get(i), peers.get(i).rank(), 0));
                }
            }
        } catch (IllegalArgumentException refused) {
            throw new IllegalArgumentException(name + " cannot be used: " + refused.getMessage(), refused);
        }
        return posted;
    }

    /** The elements of {@code part} in a span that holds {@code box}; none if {@code part} is null. */
    private static Span cut(Span span, Box box, @Nullable Box part) {
        return part == null ? span.slice(0, 0) : RowMajor.part(span, box, part);
    }

    /** Programs often write {@code Span.of(array)} in each call, which gives a new span of the same memory. */
    @SuppressWarnings("ReferenceEquality")
    private static boolean isSame(Span known, Span other) {
        if (known == other) {
            return true;
        } else if (known.type() != other.type() || !known.isContiguous() || !other.isContiguous()) {
            return false;
        }
        MemorySegment memory = known.segment();
        MemorySegment otherMemory = other.segment();
        return memory.equals(otherMemory)
                && memory.isReadOnly() == otherMemory.isReadOnly()
                && (!memory.isNative() || memory.scope().equals(otherMemory.scope()));
    }

    /** A span, its part for each peer, and those parts one after another, as an alltoall takes them. */
    private record Side(Span whole, List<Span> parts, Span joined, Blocks blocks) {
        static Side of(Span whole, List<Span> parts) {
            return new Side(
                    whole,
                    parts,
                    Span.concat(parts),
                    Blocks.packed(parts.stream().mapToLong(Span::count).toArray()));
        }
    }
}
