package io.jccl.internal.channel;

import io.jccl.internal.concurrent.Progress;
import io.jccl.internal.connection.Header;
import io.jccl.internal.connection.ProtocolThresholds;
import io.jccl.internal.connection.RecvConnection;
import io.jccl.internal.connection.SendConnection;
import io.jccl.internal.memory.RawMemory;
import io.jccl.internal.memory.Region;
import io.jccl.internal.schedule.Area;
import io.jccl.internal.schedule.Collective;

/**
 * Moves the short blocks of a {@code V} form in which only a block's two ranks know its count, so that other ranks can still pack
 * them into one message.
 *
 * <p>Each chunk of scratch is then a cell: a word with a block's count, and room for the block if it is short. Every block has a
 * cell, so every count is compared. A message has only the used part of each of its cells, and its length in its header. Longer
 * blocks go straight to their ranks.
 */
final class Cells {
    static final int COUNT_BYTES = Long.BYTES;

    private final PeerTable peers;
    private final Header header = new Header();

    Cells(PeerTable peers) {
        this.peers = peers;
    }

    /** Whether a block of the user's is short enough for its cell. */
    static boolean holds(Call call, Area area, int block) {
        return call.countOfBlock(area, block) * call.compiled.elementBytes <= call.compiled.cellBytes - COUNT_BYTES;
    }

    /** All cells move in a call's first window. */
    Progress execute(Work work, Call call, Instruction step) {
        Window window = work.window;
        if (window.startBytes != 0) {
            return Progress.DONE;
        } else if (step.connectionBit != 0) {
            return step.sends ? send(window, call, step) : receive(window, call, step);
        }
        long from = window.offsetBytes(call, step.leftArea, step.leftChunk);
        long to = window.offsetBytes(call, step.targetArea, step.targetChunk);
        if (step.leftArea == Area.SCRATCH && step.targetArea == Area.SCRATCH) {
            copy(call, from, true, to, true, step.width);
        } else if (step.targetArea == Area.SCRATCH) {
            RawMemory.putLong(to, call.countOfBlock(Area.INPUT, step.leftChunk));
            call.input.copyTo(from, to + COUNT_BYTES, payloadBytes(call, to));
        } else if (step.leftArea == Area.SCRATCH) {
            checkCount(call, step.targetChunk, RawMemory.getLong(from));
            call.output.copyFrom(from + COUNT_BYTES, to, payloadBytes(call, from));
        } else if (holds(call, Area.INPUT, step.leftChunk)) {
            Region.copy(
                    call.input,
                    from,
                    call.output,
                    to,
                    call.countOfBlock(Area.INPUT, step.leftChunk) * call.compiled.elementBytes);
        }
        return Progress.DONE;
    }

    private Progress send(Window window, Call call, Instruction step) {
        PeerConnection peer = peers.get(step.peer);
        long wire = window.offsetBytes(call, Area.SCRATCH, step.wireChunk);
        if (peer.sendingCellBytes == 0) {
            peer.sendingCellBytes =
                    copy(call, window.offsetBytes(call, Area.SCRATCH, step.leftChunk), true, wire, false, step.width);
        }
        int bytes = peer.sendingCellBytes;
        SendConnection connection = peer.send();
        header.set(call.stamp, call.compiled.signature, bytes, call.detail);
        Progress progress;
        if (bytes <= connection.inlineBytes) {
            progress = connection.sendInline(call.sequence, header, Region.ADDRESSES, wire, bytes)
                    ? Progress.DONE
                    : Progress.IDLE;
        } else {
            progress = connection.send(
                    call.sequence,
                    header,
                    Region.ADDRESSES,
                    wire,
                    bytes,
                    call.compiled.thresholds(ProtocolThresholds.Source.REUSED));
        }
        if (connection.holdsMessages()) {
            peers.noteHolding(peer);
        }
        peer.sendingCellBytes = progress == Progress.DONE ? 0 : bytes;
        return progress;
    }

    private Progress receive(Window window, Call call, Instruction step) {
        PeerConnection peer = peers.get(step.peer);
        RecvConnection connection = peer.recv();
        long cells = window.offsetBytes(call, Area.SCRATCH, step.targetChunk);
        if (connection == null || (peer.receivingCellBytes == 0 && !connection.hasHeader())) {
            return Progress.IDLE;
        } else if (peer.receivingCellBytes == 0) {
            int bytes = Math.clamp(connection.readHeader(header).count(), 0, step.width * call.compiled.cellBytes);
            if (!connection.isHeader(header.set(call.stamp, call.compiled.signature, bytes, call.detail))) {
                throw new HeaderMismatch(step.peer, connection.readHeader(new Header()), header);
            } else if (bytes <= connection.inlineBytes) {
                copy(call, connection.inlineAddress(), false, cells, true, step.width);
                connection.releaseInline(bytes);
                return Progress.DONE;
            }
            connection.dropHeader();
            peer.receivingCellBytes = bytes;
        }
        long wire = window.offsetBytes(call, Area.SCRATCH, step.wireChunk);
        Progress progress = Progress.IDLE;
        for (; connection.poll(peer.receivingCellBytes, wire); progress = Progress.MOVED) {
            connection.copyPiece(Region.ADDRESSES, wire);
            if (connection.release()) {
                peer.receivingCellBytes = 0;
                copy(call, wire, false, cells, true, step.width);
                return Progress.DONE;
            }
        }
        return progress;
    }

    /** Copies the used part of so many cells, which on either side are {@code spaced} or back to back. Returns its length. */
    private static int copy(Call call, long from, boolean fromSpaced, long to, boolean toSpaced, int cells) {
        int total = 0;
        for (long cell = 0; cell < cells; cell++) {
            long source = from + (fromSpaced ? cell * call.compiled.cellBytes : total);
            int bytes = COUNT_BYTES + ((payloadBytes(call, source) + Long.BYTES - 1) & -Long.BYTES);
            RawMemory.copy(source, to + (toSpaced ? cell * call.compiled.cellBytes : total), bytes);
            total += bytes;
        }
        return total;
    }

    private static int payloadBytes(Call call, long cell) {
        long bytes = RawMemory.getLong(cell) * call.compiled.elementBytes;
        return bytes <= call.compiled.cellBytes - COUNT_BYTES ? (int) bytes : 0;
    }

    private static void checkCount(Call call, int block, long sentCount) {
        long count = call.countOfBlock(Area.OUTPUT, block);
        if (sentCount != count) {
            long signature = call.compiled.signature;
            throw new HeaderMismatch(
                    Signature.collective(signature) == Collective.SCATTER ? Signature.root(signature) : block,
                    new Header().set(call.stamp, signature, sentCount, call.detail),
                    new Header().set(call.stamp, signature, count, call.detail));
        }
    }
}
