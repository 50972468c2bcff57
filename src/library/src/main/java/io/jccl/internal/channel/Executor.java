package io.jccl.internal.channel;

import io.jccl.internal.concurrent.Progress;
import io.jccl.internal.connection.Header;
import io.jccl.internal.connection.RecvConnection;
import io.jccl.internal.connection.SendConnection;
import io.jccl.internal.memory.Region;
import io.jccl.internal.schedule.Area;

/**
 * The one executor. It runs a call's program over a window, with a program counter, and never blocks. While an
 * instruction must wait, the rest of its round may go ahead, and between hosts so may a window of the rounds after it.
 *
 * <p>A short call, whose messages all fit behind their headers, takes {@link #runShort}. That is the same program with the same
 * counter, so the general loop can go on from wherever it stalls.
 *
 * <p>Every short message carries its call's header. Of a call's long messages on one connection, only the first does.
 */
final class Executor {
    /** The two extremes of {@code writableBytes}: how much of its target a step may write while others still read the rest. */
    private static final int NOTHING_YET = -1;

    private static final int ALL = Integer.MAX_VALUE;

    private final PeerTable peers;
    private final Reducer reducer = new Reducer();
    private final Cells cells;

    /** The bits of the connections that earlier calls still need. Messages must travel in call order. */
    long connectionsInUse;

    /** Whether another call is queued behind this one, whose messages could share its packets. */
    boolean followed;

    /** How many times to poll for the last message of a round before returning to the caller. */
    int spins;

    Executor(PeerTable peers) {
        this.peers = peers;
        this.cells = new Cells(peers);
    }

    /** Goes as far as it can, but not past the end of a window, so that others get their turn. Returns whether anything moved. */
    boolean advance(Work work, Call call) {
        int first = work.programCounter;
        if (call.shortChunkBytes == Call.NOT_SHORT || work.doneAheadEnd > 0) {
            return runWindow(work, call);
        } else if (runShort(work, call)) {
            return true;
        }
        boolean moved = work.programCounter != first;
        if (call.compiled.instructions[work.programCounter].windowEnd > work.programCounter + 1) {
            // Later instructions may pass the one that waits, and only the general loop knows which.
            work.window.open(call, 0);
            moved |= runWindow(work, call);
        }
        return moved;
    }

    /** Runs a short call's instructions in order until one must wait, and returns whether it got to the end. */
    private boolean runShort(Work work, Call call) {
        CompiledCall compiled = call.compiled;
        Instruction[] program = compiled.instructions;
        int chunkBytes = call.shortChunkBytes;
        long scratch = compiled.stagedChunks == 0 ? 0 : work.window.scratch(compiled.stagedChunks * (long) chunkBytes);
        for (int at = work.programCounter; at < program.length; work.programCounter = ++at) {
            Instruction step = program[at];
            int bytes = step.width * chunkBytes;
            long incoming = 0;
            RecvConnection from = null;
            if ((step.connectionBit & connectionsInUse) != 0) {
                return false;
            } else if (bytes == 0 && step.previousOnConnection != Instruction.NONE) {
                continue;
            } else if (step.sends) {
                PeerConnection peer = peers.get(step.peer);
                SendConnection to = peer.send();
                long sourceAt = shortOffsetBytes(step.leftArea, step.leftChunk * chunkBytes, scratch, 0);
                boolean sent =
                        to.sendInline(call.sequence, work.header, Window.region(call, step.leftArea), sourceAt, bytes);
                if (to.holdsMessages()) {
                    noteHolding(peer);
                }
                if (!sent) {
                    return false;
                }
                continue;
            } else if (step.receives) {
                from = peers.get(step.peer).recv();
                if (from == null || !hasOwnHeader(from, work, step, at + 1 == step.roundEnd)) {
                    return false;
                }
                incoming = from.inlineAddress();
            }
            Region target = Window.region(call, step.targetArea);
            long targetAt = shortOffsetBytes(step.targetArea, step.targetChunk * chunkBytes, scratch, 0);
            if (bytes == Long.BYTES && from != null) {
                long word = from.inlineWord();
                if (step.reduces) {
                    long ownAt = shortOffsetBytes(step.ownArea, step.ownChunk * chunkBytes, scratch, 0);
                    word = Reducer.combineWord(
                            call, step, Window.region(call, step.ownArea).getWord(ownAt), word);
                }
                target.putWord(targetAt, word);
            } else if (bytes > 0) {
                Region left = Window.region(call, step.leftArea);
                long leftAt = shortOffsetBytes(step.leftArea, step.leftChunk * chunkBytes, scratch, incoming);
                if (step.reduces) {
                    long rightAt = shortOffsetBytes(step.rightArea, step.rightChunk * chunkBytes, scratch, incoming);
                    reducer.combine(call, step, leftAt, rightAt, targetAt, bytes);
                } else if (from != null) {
                    target.copyFrom(incoming, targetAt, bytes);
                } else {
                    Region.copy(left, leftAt, target, targetAt, bytes);
                }
            }
            if (from != null) {
                from.releaseInline(bytes);
            }
        }
        work.closeWindow(call);
        return true;
    }

    private static long shortOffsetBytes(Area area, int chunkOffsetBytes, long scratch, long incoming) {
        return area == Area.INCOMING ? incoming : area == Area.SCRATCH ? scratch + chunkOffsetBytes : chunkOffsetBytes;
    }

    private boolean runWindow(Work work, Call call) {
        if (!work.windowOpen) {
            work.openWindow(call);
            if (call.compiled.widens) {
                reducer.widen(work.window, call);
            }
        }
        Instruction[] program = call.compiled.instructions;
        int first = work.programCounter;
        for (int at = first; at < program.length; at++) {
            Instruction instruction = program[at];
            if (at < work.doneAheadEnd && work.doneAhead.get(at)) {
                work.doneAhead.clear(at);
                continue;
            }
            Progress progress = execute(work, call, instruction, ALL, at + 1 == instruction.roundEnd);
            if (progress != Progress.DONE) {
                work.programCounter = at;
                boolean movedAhead = at + 1 < instruction.roundEnd && goAhead(work, call, program);
                movedAhead |= instruction.roundEnd < instruction.windowEnd && slide(work, call, program);
                return movedAhead || at != first || progress == Progress.MOVED;
            }
        }
        if (call.compiled.finishesSums) {
            reducer.finishSums(work.window, call);
        }
        work.closeWindow(call);
        return true;
    }

    void close() {
        reducer.close();
    }

    /** Runs what it may of the rest of a round whose first instruction waits. */
    private boolean goAhead(Work work, Call call, Instruction[] program) {
        int counter = work.programCounter;
        work.doneAheadEnd = Math.max(work.doneAheadEnd, program[counter].roundEnd);
        boolean moved = false;
        boolean behind = false;
        boolean sourceInUse = false;
        for (int at = counter; at < program[counter].roundEnd; at++) {
            Instruction instruction = program[at];
            int previous = instruction.previousOnConnection;
            if (at > counter && !work.doneAhead.get(at) && (previous < counter || work.doneAhead.get(previous))) {
                boolean held = (behind && instruction.inOrder) || (sourceInUse && instruction.overwrites);
                int writableBytes = instruction.swappedSend != Instruction.NONE
                        ? swappedBytes(work, program, instruction.swappedSend)
                        : held ? NOTHING_YET : ALL;
                Progress progress = execute(work, call, instruction, writableBytes, false);
                work.doneAhead.set(at, progress == Progress.DONE);
                moved |= progress != Progress.IDLE;
            }
            if (!work.doneAhead.get(at)) {
                behind |= !instruction.sends;
                sourceInUse |= instruction.sends && instruction.overwrites;
            }
        }
        return moved;
    }

    /** Runs what it may of the rounds after one that waits, so that the links stay full. */
    private boolean slide(Work work, Call call, Instruction[] program) {
        Instruction waiting = program[work.programCounter];
        work.doneAheadEnd = Math.max(work.doneAheadEnd, waiting.windowEnd);
        boolean moved = false;
        for (int at = waiting.roundEnd; at < waiting.windowEnd; at++) {
            if (work.isReady(at, program[at])) {
                Progress progress = execute(work, call, program[at], ALL, false);
                work.doneAhead.set(at, progress == Progress.DONE);
                moved |= progress != Progress.IDLE;
            }
        }
        return moved;
    }

    /** How much of a send's source has left. While an earlier call has its connection, none has. */
    private int swappedBytes(Work work, Instruction[] program, int sendIndex) {
        Instruction send = program[sendIndex];
        if (sendIndex < work.programCounter || work.doneAhead.get(sendIndex)) {
            return ALL;
        }
        return (send.connectionBit & connectionsInUse) != 0
                ? NOTHING_YET
                : peers.get(send.peer).send().bytesTaken();
    }

    /** Tries one instruction. A receive may let its whole message come, but writes only {@code writableBytes} of its target. */
    private Progress execute(Work work, Call call, Instruction instruction, int writableBytes, boolean endsRound) {
        if ((instruction.connectionBit & connectionsInUse) != 0) {
            return Progress.IDLE;
        }
        if (instruction.movesCells) {
            return writableBytes == ALL ? cells.execute(work, call, instruction) : Progress.IDLE;
        } else if (instruction.movesLongBlock && Cells.holds(call, instruction.extentArea, instruction.extentChunk)) {
            return Progress.DONE;
        }
        int bytes = work.window.bytes(call, instruction);
        if (instruction.connectionBit == 0) {
            return writableBytes < bytes ? Progress.IDLE : compute(work.window, call, instruction, bytes);
        } else if (bytes == 0
                && (instruction.previousOnConnection != Instruction.NONE || work.window.startBytes != 0)) {
            // An empty message only carries the header for checking,
            // and the call's first message to this peer has done that.
            return Progress.DONE;
        } else if (call.compiled.paired) {
            call.writePairHeader(work.header, instruction.extentArea, instruction.extentChunk);
        }
        return instruction.sends
                ? send(work, call, instruction, bytes)
                : instruction.receives
                        ? receive(work, call, instruction, bytes, writableBytes, endsRound)
                        : handOver(work.window, call, instruction, bytes, writableBytes);
    }

    private Progress handOver(Window window, Call call, Instruction step, int bytes, int writableBytes) {
        if (bytes == 0 || writableBytes < bytes) {
            return bytes == 0 ? Progress.DONE : Progress.IDLE;
        }
        long address = window.offsetBytes(call, step.targetArea, step.targetChunk);
        return peers.collNet().advance(address, bytes, call.compiled.workingType, call.operator);
    }

    private Progress send(Work work, Call call, Instruction send, int bytes) {
        PeerConnection peer = peers.get(send.peer);
        SendConnection connection = peer.send();
        Region source = Window.region(call, send.leftArea);
        long offsetBytes = work.window.offsetBytes(call, send.leftArea, send.leftChunk);
        Progress progress;
        if (bytes <= connection.inlineBytes) {
            progress = connection.sendInline(call.sequence, work.header, source, offsetBytes, bytes)
                    ? Progress.DONE
                    : Progress.IDLE;
        } else {
            Header header = peer.headerSentStamp == call.stamp ? null : work.header;
            progress = connection.send(
                    call.sequence, header, source, offsetBytes, bytes, call.compiled.thresholds(send.source));
            peer.headerSentStamp = progress == Progress.DONE ? call.stamp : peer.headerSentStamp;
        }
        if (connection.holdsMessages()) {
            noteHolding(peer);
        }
        return progress;
    }

    /** A packet leaves at once, unless later work may still add to it. */
    private void noteHolding(PeerConnection peer) {
        if (!followed) {
            peer.send().flush();
        }
        peers.noteHolding(peer);
    }

    private Progress receive(
            Work work, Call call, Instruction receive, int bytes, int writableBytes, boolean endsRound) {
        PeerConnection peer = peers.get(receive.peer);
        RecvConnection connection = peer.recv();
        if (connection == null) {
            return Progress.IDLE;
        }
        boolean inline = bytes <= connection.inlineBytes;
        if (inline || peer.headerReceivedStamp != call.stamp) {
            if (!hasOwnHeader(connection, work, receive, endsRound)) {
                return Progress.IDLE;
            } else if (!inline) {
                connection.dropHeader();
                peer.headerReceivedStamp = call.stamp;
            }
        }
        if (!inline) {
            return takePieces(connection, work.window, call, receive, bytes, writableBytes);
        } else if (writableBytes < bytes) {
            return Progress.IDLE;
        } else if (bytes > 0) {
            takeInline(connection, work.window, call, receive, bytes);
        }
        connection.releaseInline(bytes);
        return Progress.DONE;
    }

    /** Whether the next message has come. It throws if that belongs to another call than this rank is making. */
    private boolean hasOwnHeader(RecvConnection connection, Work work, Instruction receive, boolean endsRound) {
        if (!connection.hasHeader() && !(endsRound && spins > 0 && spinForHeader(connection))) {
            return false;
        } else if (!connection.isHeader(work.header)) {
            throw new HeaderMismatch(receive.peer, connection.readHeader(new Header()), work.header);
        }
        return true;
    }

    private boolean spinForHeader(RecvConnection connection) {
        // Finishing the sends now, while the peer is late anyway, takes them off the path that follows its message.
        if (peers.holdsMessages()) {
            peers.flush();
        }
        return connection.awaitHeader(spins);
    }

    private void takeInline(RecvConnection connection, Window window, Call call, Instruction receive, int bytes) {
        Region target = Window.region(call, receive.targetArea);
        long offsetBytes = window.offsetBytes(call, receive.targetArea, receive.targetChunk);
        if (bytes == Long.BYTES && (!receive.reduces || Reducer.takesWords(call, receive))) {
            long word = connection.inlineWord();
            if (receive.reduces) {
                long ownAt = window.offsetBytes(call, receive.ownArea, receive.ownChunk);
                word = Reducer.combineWord(
                        call, receive, Window.region(call, receive.ownArea).getWord(ownAt), word);
            }
            target.putWord(offsetBytes, word);
        } else if (receive.reduces) {
            reducer.combine(window, call, receive, connection.inlineAddress(), 0, bytes);
        } else {
            target.copyFrom(connection.inlineAddress(), offsetBytes, bytes);
        }
    }

    private Progress takePieces(
            RecvConnection connection, Window window, Call call, Instruction receive, int bytes, int writableBytes) {
        Region target = Window.region(call, receive.targetArea);
        long offsetBytes = window.offsetBytes(call, receive.targetArea, receive.targetChunk);
        long direct = !receive.reduces && writableBytes >= bytes && target.isAddressable()
                ? target.address(offsetBytes)
                : RecvConnection.NOWHERE;

        Progress progress = Progress.IDLE;
        while (connection.poll(bytes, direct) && connection.pieceOffset() + connection.pieceBytes() <= writableBytes) {
            if (receive.reduces) {
                reducer.combine(
                        window,
                        call,
                        receive,
                        connection.pieceAddress(),
                        connection.pieceOffset(),
                        connection.pieceBytes());
            } else {
                connection.copyPiece(target, offsetBytes);
            }
            if (connection.release()) {
                return Progress.DONE;
            }
            progress = Progress.MOVED;
        }
        return progress;
    }

    private Progress compute(Window window, Call call, Instruction step, int bytes) {
        if (step.reduces) {
            reducer.combine(window, call, step, 0, 0, bytes);
        } else {
            Region.copy(
                    Window.region(call, step.leftArea),
                    window.offsetBytes(call, step.leftArea, step.leftChunk),
                    Window.region(call, step.targetArea),
                    window.offsetBytes(call, step.targetArea, step.targetChunk),
                    bytes);
        }
        return Progress.DONE;
    }
}
