package io.jccl.internal.channel;

import io.jccl.internal.concurrent.Progress;
import io.jccl.internal.connection.Header;
import io.jccl.internal.connection.RecvConnection;
import io.jccl.internal.connection.mesh.Connections;
import io.jccl.internal.memory.Region;
import io.jccl.internal.reduce.Reducer;
import io.jccl.internal.schedule.Area;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The one executor. It walks a call's program over its share of the windows, and never blocks.
 *
 * <p>Of n channels, channel k takes windows k, k + n and so on. Each has its own streams, staging and kernels' tiles,
 * so it makes no difference to the result whether they take turns or run side by side.
 */
final class Channel {
    private final Connections connections;
    private final int lane;
    private final @Nullable PeerConnection[] peerConnections;
    private final Window window = new Window();
    private final Reducer reducer = new Reducer();
    private final Header header = new Header();

    private @Nullable Call call;
    private long firstElement;

    private int round;
    private boolean[] done = {};
    private int firstUndone;

    Channel(Connections connections, int lane) {
        this.connections = connections;
        this.lane = lane;
        this.peerConnections = new PeerConnection[connections.ranks()];
    }

    /** Returns false if the call is too short to have a window for this channel. */
    boolean begin(Call next) {
        CompiledCall compiled = next.compiled();
        firstElement = lane * compiled.windowCount();
        if (lane > 0 && firstElement >= next.extentCount) {
            return false;
        }
        call = next;

        reducer.use(compiled.workingType(), next.operator());
        if (done.length < compiled.program().widestRound) {
            done = new boolean[compiled.program().widestRound];
        }
        round = -1;
        return true;
    }

    /**
     * Goes as far as it can, but no further than the end of a window, so that others get their turn.
     *
     * @param spins how often to look for a header that is all that a round still needs, before giving up for now
     */
    Progress progress(int spins) {
        Call current = call;
        if (current == null) {
            return Progress.DONE;
        }
        CompiledCall compiled = current.compiled();
        Instruction[][] rounds = compiled.program().rounds;
        Progress progress = Progress.IDLE;
        if (round < 0) {
            window.open(current, firstElement);
            round = 0;
        }
        for (; round < rounds.length; round++) {
            Progress ofRound = runRound(current, rounds[round], spins);
            if (ofRound != Progress.DONE) {
                return ofRound == Progress.MOVED ? ofRound : progress;
            }
            progress = Progress.MOVED;
        }
        window.close(current, reducer);
        firstElement += compiled.channels() * compiled.windowCount();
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
        Instruction[][] rounds =
                current == null ? new Instruction[0][] : current.compiled().program().rounds;
        int at = round;
        for (int i = 0; at >= 0 && at < rounds.length && i < rounds[at].length; i++) {
            if (!done[i] && rounds[at][i].peer >= 0) {
                peers.set(rounds[at][i].peer);
            }
        }
    }

    /** Ends the channel for good, and returns whether MPI may still touch the call's memory. */
    boolean close() {
        boolean inUse = false;
        for (PeerConnection peerConnection : peerConnections) {
            inUse |= peerConnection != null && peerConnection.close();
        }
        if (inUse) {
            window.abandon();
        }
        window.release();
        reducer.close();
        call = null;
        return inUse;
    }

    private Progress runRound(Call current, Instruction[] moves, int spins) {
        Progress progress = Progress.IDLE;
        boolean behind = false;
        boolean sourceInUse = false;
        for (int i = firstUndone; i < moves.length; i++) {
            Instruction move = moves[i];
            if (!done[i]) {
                Progress ofMove = Progress.IDLE;
                if (move.previousOnLink == Instruction.FIRST_ON_LINK || done[move.previousOnLink]) {
                    boolean held = (behind && move.inOrder) || (sourceInUse && move.overwrites);
                    boolean isLast = i == firstUndone && i == moves.length - 1;
                    ofMove = move.sends
                            ? send(current, move)
                            : move.receives ? receive(current, move, held, isLast ? spins : 0) : compute(move, held);
                }
                done[i] = ofMove == Progress.DONE;
                behind |= ofMove != Progress.DONE && !move.sends;
                sourceInUse |= ofMove != Progress.DONE && move.sends && move.overwrites;
                progress = ofMove == Progress.IDLE ? progress : Progress.MOVED;
            }
            if (i == firstUndone && done[i]) {
                firstUndone++;
            }
        }
        if (firstUndone < moves.length) {
            return progress;
        }
        while (firstUndone > 0) {
            done[--firstUndone] = false;
        }
        return Progress.DONE;
    }

    private Progress send(Call current, Instruction move) {
        int bytes = window.bytes(move);
        PeerConnection to = peerConnection(move.peer);
        boolean carriesHeader = to.headerSentStamp != current.stamp;
        if (isSkipped(bytes, carriesHeader)) {
            return Progress.DONE;
        }
        CompiledCall compiled = current.compiled();
        Progress progress = to.sendConnection()
                .send(
                        carriesHeader ? headerOf(current, move) : null,
                        window.region(move.leftArea),
                        window.offsetBytes(move.leftArea, move.leftChunk),
                        bytes,
                        move.overwrites ? compiled.thresholdsIfOverwritten() : compiled.thresholds());
        if (progress == Progress.DONE) {
            to.headerSentStamp = current.stamp;
        }
        return progress;
    }

    /** A step that is {@code held} may get its message under way, but not take effect. */
    private Progress receive(Call current, Instruction move, boolean held, int spins) {
        int bytes = window.bytes(move);
        PeerConnection from = peerConnection(move.peer);
        boolean carriesHeader = from.headerReceivedStamp != current.stamp;
        if (isSkipped(bytes, carriesHeader)) {
            return Progress.DONE;
        }
        RecvConnection recvConnection = from.recvConnection();
        Region target = window.region(move.targetArea);
        long offsetBytes = window.offsetBytes(move.targetArea, move.targetChunk);
        long direct =
                !move.reduces && !held && target.isAddressable() ? target.address(offsetBytes) : RecvConnection.NOWHERE;
        if (carriesHeader) {
            Header expected = headerOf(current, move);
            Header theirs = recvConnection.header(spins);
            if (theirs == null) {
                return Progress.IDLE;
            } else if (!theirs.matches(expected)) {
                throw new HeaderMismatch(move.peer, theirs, expected);
            }
        }
        Progress progress = Progress.IDLE;
        while (recvConnection.poll(bytes, direct) && !held) {
            if (move.reduces) {
                combine(move, recvConnection.pieceAddress(), recvConnection.pieceOffset(), recvConnection.pieceBytes());
            } else {
                recvConnection.copyPiece(target, offsetBytes);
            }
            if (recvConnection.release()) {
                from.headerReceivedStamp = current.stamp;
                return Progress.DONE;
            }
            progress = Progress.MOVED;
        }
        return progress;
    }

    private Progress compute(Instruction move, boolean held) {
        if (held) {
            return Progress.IDLE;
        } else if (move.reduces) {
            combine(move, 0, 0, window.bytes(move));
        } else {
            Region.copy(
                    window.region(move.leftArea),
                    window.offsetBytes(move.leftArea, move.leftChunk),
                    window.region(move.targetArea),
                    window.offsetBytes(move.targetArea, move.targetChunk),
                    window.bytes(move));
        }
        return Progress.DONE;
    }

    private void combine(Instruction move, long incoming, int at, int bytes) {
        boolean leftComes = move.leftArea == Area.INCOMING;
        boolean rightComes = move.rightArea == Area.INCOMING;
        reducer.combine(
                leftComes ? Region.ADDRESSES : window.region(move.leftArea),
                leftComes ? incoming : window.offsetBytes(move.leftArea, move.leftChunk) + at,
                rightComes ? Region.ADDRESSES : window.region(move.rightArea),
                rightComes ? incoming : window.offsetBytes(move.rightArea, move.rightChunk) + at,
                window.region(move.targetArea),
                window.offsetBytes(move.targetArea, move.targetChunk) + at,
                bytes);
    }

    // An empty message is worth sending only for its header, and the call's first window has sent those.
    private boolean isSkipped(int bytes, boolean carriesHeader) {
        return bytes == 0 && !(carriesHeader && firstElement == 0);
    }

    private Header headerOf(Call current, Instruction move) {
        CompiledCall compiled = current.compiled();
        long count = compiled.count();
        if (compiled.paired()) {
            count = (move.extentArea == Area.INPUT ? current.input : current.output).countOfBlock(move.extentChunk);
        }
        return header.set(current.stamp, compiled.signature(), count, current.detail());
    }

    private PeerConnection peerConnection(int peer) {
        PeerConnection peerConnection = peerConnections[peer];
        if (peerConnection == null) {
            peerConnection = new PeerConnection(connections, peer, lane);
            peerConnections[peer] = peerConnection;
        }
        return peerConnection;
    }
}
