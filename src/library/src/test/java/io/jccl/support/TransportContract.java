package io.jccl.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.internal.memory.RawMemory;
import io.jccl.internal.transport.Transfer;
import io.jccl.internal.transport.Transport;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What every transport must do, run on each rank of two or more. */
public final class TransportContract {
    private final Transport transport;
    private final int next;
    private final int previous;

    private TransportContract(Transport transport) {
        this.transport = transport;
        this.next = (transport.rank() + 1) % transport.size();
        this.previous = (transport.rank() + transport.size() - 1) % transport.size();
    }

    public static void check(Transport transport) {
        assertThat(transport.maxTag()).isGreaterThanOrEqualTo(32767);
        TransportContract contract = new TransportContract(transport);
        contract.reusesTransfersAtAnySize();
        contract.keepsOrderWithinATagOnly();
        contract.holdsASynchronousSendUntilItIsMatched();
        contract.cancelsAReceiveWithoutLosingAMessage();
    }

    private void reusesTransfersAtAnySize() {
        Transfer send = transport.sender(next, transport.maxTag());
        Transfer receive = transport.receiver(previous, transport.maxTag());
        MemorySegment out = Arena.global().allocate(1 << 20);
        MemorySegment in = Arena.global().allocate((1 << 20) + 1);
        byte round = 0;
        for (int bytes : List.of(0, 1, 4000, 4000, 4000, 1 << 20, 1 << 20, 9)) {
            out.fill(++round);
            in.fill((byte) 0);
            receive.start(in.address(), 1 << 20);
            send.start(out.address(), bytes);
            finish(send, receive);
            assertThat(in.mismatch(out)).isEqualTo(bytes);
        }
    }

    private void keepsOrderWithinATagOnly() {
        Transfer[] sends = {sent(1, 10), sent(1, 11), sent(2, 20), sent(1, 12)};
        assertThat(List.of(
                        received(previous, 2, sends),
                        received(Transport.ANY_PEER, 1, sends),
                        received(previous, 1, sends),
                        received(previous, 1, sends)))
                .containsExactly(20L, 10L, 11L, 12L);
        finish(sends);
    }

    private void holdsASynchronousSendUntilItIsMatched() {
        Transfer send = transport.sender(next, 3);
        send.startSynchronous(word(5), Long.BYTES);
        assertThat(IntStream.range(0, 200).anyMatch(_ -> send.test())).isFalse();
        // The next rank receives only once this message tells it to.
        Transfer go = sent(4, 0);
        received(previous, 4, go);
        assertThat(received(previous, 3, go)).isEqualTo(5);
        finish(send, go);
    }

    private void cancelsAReceiveWithoutLosingAMessage() {
        long untouched = word(-1);
        Transfer cancelled = transport.receiver(previous, 5);
        cancelled.start(untouched, Long.BYTES);
        cancelled.cancel();
        finish(cancelled);
        cancelled.close();
        Transfer ready = transport.sender(previous, 6);
        ready.start(untouched, Long.BYTES);
        received(next, 6, ready);
        Transfer send = sent(5, 7);
        assertThat(List.of(received(previous, 5, send, ready), RawMemory.getLong(untouched)))
                .containsExactly(7L, -1L);
        finish(send, ready);
    }

    private Transfer sent(int tag, long value) {
        Transfer send = transport.sender(next, tag);
        send.start(word(value), Long.BYTES);
        return send;
    }

    private long received(int peer, int tag, Transfer... meanwhile) {
        long address = word(0);
        Transfer receive = transport.receiver(peer, tag);
        receive.start(address, Long.BYTES);
        long start = System.nanoTime();
        while (!receive.test()) {
            Stream.of(meanwhile).forEach(Transfer::test);
            assertThat(System.nanoTime() - start).isLessThan(60_000_000_000L);
        }
        receive.close();
        return RawMemory.getLong(address);
    }

    private static void finish(Transfer... transfers) {
        List<Transfer> unfinished = new ArrayList<>(List.of(transfers));
        for (long start = System.nanoTime(); !unfinished.isEmpty(); unfinished.removeIf(Transfer::test)) {
            assertThat(System.nanoTime() - start).isLessThan(60_000_000_000L);
        }
    }

    private static long word(long value) {
        return Arena.global().allocateFrom(ValueLayout.JAVA_LONG, value).address();
    }
}
