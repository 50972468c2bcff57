package io.jccl.internal.channel;

import io.jccl.internal.channel.Program.Move;
import io.jccl.internal.link.Header;
import io.jccl.internal.link.Inlet;
import io.jccl.internal.link.Links;
import io.jccl.internal.link.Progress;
import io.jccl.internal.memory.Region;
import io.jccl.internal.reduce.Reducer;
import io.jccl.internal.schedule.Area;
import io.jccl.internal.schedule.Step;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The one executor. It walks a call's program over its share of the windows, and never blocks.
 *
 * <p>Of n channels, channel k takes windows k, k + n and so on. Each has its own streams, staging and kernels' tiles,
 * so it makes no difference to the result whether they take turns or run side by side.
 */
final class Channel {
    private final Links links;
    private final int lane;
    private final @Nullable Neighbour[] neighbours;
    private final Window window = new Window();
    private final Reducer reducer = new Reducer();
    private final Header header = new Header();

    private @Nullable Call call;
    private long firstElement;
    
    private int round;
    private boolean[] done = {};
    private int firstUndone;

    Channel(Links links, int lane) {
        this.links = links;
        this.lane = lane;
        this.neighbours = new Neighbour[links.ranks()];
    }

    /** Returns false if the call is too short to have a window for this channel. */
    boolean begin(Call next) {
        Launch launch = next.launch();
        firstElement = lane * launch.windowCount();
        if (lane > 0 && firstElement >= next.extentCount) {
            return false;
        }
        call = next;
        
        reducer.use(launch.workingType(), next.operator());
        if (done.length < launch.program().widestRound) {
            done = new boolean[launch.program().widestRound];
        }
        round = -1;
        return true;
    }

    /** Goes as far as it can, but no further than the end of a window, so that others get their turn. */
    Progress progress() {
        Call current = call;
        if (current == null) {
            return Progress.DONE;
        }
        Launch launch = current.launch();
        Move[][] rounds = launch.program().rounds;
        Progress progress = Progress.IDLE;
        if (round < 0) {
            window.open(current, firstElement);
            round = 0;
        }
        for (; round < rounds.length; round++) {
            Progress ofRound = runRound(current, rounds[round]);
            if (ofRound != Progress.DONE) {
                return ofRound == Progress.MOVED ? ofRound : progress;
            }
            progress = Progress.MOVED;
        }
        window.close(current, reducer);
        firstElement += launch.channels() * launch.windowCount();
        if (firstElement < current.extentCount) {
            round = -1;
            return Progress.MOVED;
        }
        window.rest();
        call = null;
        return Progress.DONE;
    }

    /** Adds the peers that the current round is waiting for. */
    void addAwaitedPeers(BitSet peers) {
        Call current = call;
        Move[][] rounds = current == null ? new Move[0][] : current.launch().program().rounds;
        int at = round;
        for (int i = 0; at >= 0 && at < rounds.length && i < rounds[at].length; i++) {
            if (!done[i] && rounds[at][i].peer() >= 0) {
                peers.set(rounds[at][i].peer());
            }
        }
    }

    /** Ends the channel for good, and returns whether MPI may still touch the call's memory. */
    boolean close() {
        boolean inUse = false;
        for (Neighbour neighbour : neighbours) {
            inUse |= neighbour != null && neighbour.close();
        }
        if (inUse) {
            window.abandon();
        }
        window.release();
        reducer.close();
        call = null;
        return inUse;
    }

    private Progress runRound(Call current, Move[] moves) {
        Progress progress = Progress.IDLE;
        boolean behind = false;
        for (int i = firstUndone; i < moves.length; i++) {
            Move move = moves[i];
            if (!done[i]) {
                boolean linkFree = move.previousOnLink() == Program.FIRST_ON_LINK || done[move.previousOnLink()];
                Progress ofMove = linkFree ? run(current, move, behind && move.inOrder()) : Progress.IDLE;
                done[i] = ofMove == Progress.DONE;
                behind |= ofMove != Progress.DONE && move.kind() != Step.Kind.SEND;
                progress = ofMove == Progress.IDLE ? progress : Progress.MOVED;
            }
            if (i == firstUndone && done[i]) {
                firstUndone++;
            }
        }
        if (firstUndone < moves.length) {
            return progress;
        }
        Arrays.fill(done, 0, moves.length, false);
        firstUndone = 0;
        return Progress.DONE;
    }

    /** A step that is {@code held} may get its message under way, but not take effect. */
    private Progress run(Call current, Move move, boolean held) {
        int bytes = window.bytes(move.extent());
        if (move.kind() == Step.Kind.SEND) {
            return send(current, move, bytes);
        } else if (move.kind() == Step.Kind.RECV || move.kind() == Step.Kind.RECV_REDUCE) {
            return receive(current, move, bytes, held);
        } else if (held) {
            return Progress.IDLE;
        }
        if (move.kind() == Step.Kind.COPY) {
            Region.copy(
                    window.region(move.left()),
                    window.offsetBytes(move.left()),
                    window.region(move.target()),
                    window.offsetBytes(move.target()),
                    bytes);
        } else {
            combine(move, 0, 0, bytes);
        }
        return Progress.DONE;
    }

    private Progress send(Call current, Move move, int bytes) {
        Neighbour to = neighbour(move.peer());
        boolean greets = to.greetedStamp != current.stamp;
        if (isSkipped(bytes, greets)) {
            return Progress.DONE;
        }
        Progress progress = to.outlet()
                .send(
                        greets ? headerOf(current, move) : null,
                        window.region(move.left()),
                        window.offsetBytes(move.left()),
                        bytes, current.launch().handling());
        if (progress == Progress.DONE) {
            to.greetedStamp = current.stamp;
        }
        return progress;
    }

    private Progress receive(Call current, Move move, int bytes, boolean held) {
        Neighbour from = neighbour(move.peer());
        boolean greets = from.heardStamp != current.stamp;
        if (isSkipped(bytes, greets)) {
            return Progress.DONE;
        }
        Inlet inlet = from.inlet();
        if (greets) {
            Header theirs = inlet.header();
            if (theirs == null) {
                return Progress.IDLE;
            } else if (!theirs.matches(headerOf(current, move))) {
                throw new Disagreement(move.peer(), theirs, header);
            }
        }
        Region target = window.region(move.target());
        long offsetBytes = window.offsetBytes(move.target());
        boolean plain = move.kind() == Step.Kind.RECV;
        long direct = plain && !held && target.isAddressable() ? target.address(offsetBytes) : Inlet.NOWHERE;
        Progress progress = Progress.IDLE;
        while (inlet.poll(bytes, direct) && !held) {
            if (plain) {
                inlet.copyPiece(target, offsetBytes);
            } else {
                combine(move, inlet.pieceAddress(), inlet.pieceOffset(), inlet.pieceBytes());
            }
            if (inlet.release()) {
                from.heardStamp = current.stamp;
                return Progress.DONE;
            }
            progress = Progress.MOVED;
        }
        return progress;
    }

    private void combine(Move move, long incoming, int at, int bytes) {
        boolean leftComes = move.left().area() == Area.INCOMING;
        boolean rightComes = move.right().area() == Area.INCOMING;
        reducer.combine(
                leftComes ? Region.ADDRESSES : window.region(move.left()),
                leftComes ? incoming : window.offsetBytes(move.left()) + at,
                rightComes ? Region.ADDRESSES : window.region(move.right()),
                rightComes ? incoming : window.offsetBytes(move.right()) + at,
                window.region(move.target()),
                window.offsetBytes(move.target()) + at,
                bytes);
    }

    // An empty message is worth sending only for its header, and the call's first window has sent those.
    private boolean isSkipped(int bytes, boolean greets) {
        return bytes == 0 && !(greets && firstElement == 0);
    }

    private Header headerOf(Call current, Move move) {
        Launch launch = current.launch();
        long count = launch.count();
        if (launch.paired()) {
            count = (move.extent().area() == Area.INPUT ? current.input : current.output)
                    .countOfBlock(move.extent().index());
        }
        return header.set(current.stamp, launch.signature(), count, current.detail());
    }

    private Neighbour neighbour(int peer) {
        Neighbour neighbour = neighbours[peer];
        if (neighbour == null) {
            neighbour = new Neighbour(links, peer, lane);
            neighbours[peer] = neighbour;
        }
        return neighbour;
    }
}
