package io.jccl.internal.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jccl.api.AbortedException;
import io.jccl.internal.comm.AllGather;
import io.jccl.internal.transport.Transport;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Bruck's allgather, straight on a transport, for the exchanges that come before the first communicator. As a {@link Runnable}
 * it is a barrier.
 */
final class TransportAllGather implements AllGather, Runnable {
    /** The first byte of a rank's block says whether the rest is its data, or the text of its failure. */
    private static final byte DATA = 0;

    private static final byte FAILURE = 1;

    private final Transport transport;

    /** Whether an allgather has thrown, after which no peer enters another. */
    private boolean failed;

    TransportAllGather(Transport transport) {
        this.transport = transport;
    }

    @Override
    public byte[][] allGather(byte[] own) {
        failed = true;
        byte[][] blocks = gather(DATA, own);
        for (int rank = 0; rank < blocks.length; rank++) {
            byte kind = blocks[rank][0];
            blocks[rank] = Arrays.copyOfRange(blocks[rank], 1, blocks[rank].length);
            if (kind == FAILURE) {
                throw new AbortedException("rank " + rank + " failed in init: " + new String(blocks[rank], UTF_8));
            }
        }
        failed = false;
        return blocks;
    }

    @Override
    public void run() {
        allGather(new byte[0]);
    }

    /** Takes this rank's part in the peers' next allgather, and makes that throw. They would otherwise wait for ever. */
    void reportFailure(Throwable failure) {
        if (!failed) {
            failed = true;
            gather(FAILURE, failure.toString().getBytes(UTF_8));
        }
    }

    /** In each round a rank doubles the blocks that it holds, which are its own and those of the ranks after it. */
    private byte[][] gather(byte kind, byte[] own) {
        int ranks = transport.size();
        byte[][] blocks = new byte[ranks][];
        blocks[transport.rank()] =
                ByteBuffer.allocate(1 + own.length).put(kind).put(own).array();
        for (int held = 1; held < ranks; held *= 2) {
            byte[] sent = pack(blocks, Math.min(held, ranks - held));
            // MPI may write past a receive that is too short, so the length goes first.
            byte[] length =
                    ByteBuffer.allocate(Integer.BYTES).putInt(sent.length).array();
            int receivedBytes =
                    Handshake.shift(transport, held, length, Integer.BYTES).getInt();
            ByteBuffer received = Handshake.shift(transport, held, sent, receivedBytes);
            for (int rank = transport.rank() + held; received.hasRemaining(); rank++) {
                blocks[rank % ranks] = new byte[received.getInt()];
                received.get(blocks[rank % ranks]);
            }
        }
        return blocks;
    }

    private byte[] pack(byte[][] blocks, int count) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        for (int i = 0; i < count; i++) {
            byte[] block = blocks[(transport.rank() + i) % blocks.length];
            packed.writeBytes(
                    ByteBuffer.allocate(Integer.BYTES).putInt(block.length).array());
            packed.writeBytes(block);
        }
        return packed.toByteArray();
    }
}
