package io.jccl.internal.connection.shm;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.internal.concurrent.Progress;
import io.jccl.internal.connection.Header;
import io.jccl.internal.connection.ProtocolThresholds;
import io.jccl.internal.connection.RecvConnection;
import io.jccl.internal.connection.SendConnection;
import io.jccl.internal.connection.net.Leftovers;
import io.jccl.internal.connection.net.Route;
import io.jccl.internal.memory.RawMemory;
import io.jccl.internal.memory.Region;
import io.jccl.internal.transport.threads.ThreadTransport;
import io.jccl.support.ChaosTransport;
import io.jccl.support.Race;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The FIFO, the slots and the heap by themselves, from racing threads. */
class SharedMemoryTest {
    private final SharedHeap heap = SharedHeap.ofThisProcess();

    @ParameterizedTest
    @ValueSource(ints = {4 << 10, 32 << 10})
    void framesArriveWholeAndInOrderThoughTheirPayloadsLookLikeFlags(int fifoBytes) {
        long offset = heap.allocate(fifoBytes, 0);
        FifoWriter writer = new FifoWriter(heap.mapping(), offset, fifoBytes);
        FifoReader reader = new FifoReader(heap.mapping(), offset, fifoBytes);
        Race.run(2, thread -> {
            SplittableRandom lengths = new SplittableRandom(1);
            ShmFifo end = thread == 0 ? writer : reader;
            Header header = new Header();
            for (long number = 0; number < 300_000; number++) {
                int words = lengths.nextInt(4) == 0
                        ? lengths.nextInt(end.maxPayloadBytes / Long.BYTES + 1)
                        : lengths.nextInt(4);
                int bytes = words * Long.BYTES;
                header.set(number, 1, bytes, number % 2);
                Race.await(() -> thread == 0 ? writer.hasRoom(bytes) : reader.hasFrame());
                for (int word = ShmFifo.PAYLOAD_WORD; word < ShmFifo.PAYLOAD_WORD + words; word++) {
                    // The very flag that a frame on this line will have in the next lap.
                    long forged = ((end.position + end.lapLines + word / ShmFifo.LINE_WORDS) << 1 | 1) << Integer.SIZE;
                    if (thread == 0) {
                        end.words.put(end.frame + word, forged);
                    } else if (end.words.get(end.frame + word) != forged) {
                        throw new AssertionError("word " + word + " of frame " + number);
                    }
                }
                if (thread == 0) {
                    writer.publish(header, ShmFifo.IN_FIFO, bytes);
                } else if (header.isAt(reader.words, reader.frame + ShmFifo.HEADER_WORD) && reader.bytes() == bytes) {
                    reader.consume(bytes, false);
                } else {
                    throw new AssertionError("the header of frame " + number);
                }
            }
        });
        assertThat(reader.hasFrame()).isFalse();
        heap.free(offset, fifoBytes);
    }

    @Test
    void slotsThatChangeHandsAreNeverInTwoAtOnce() {
        int longest = 5 * SlotPool.SLOT_BYTES;
        Map<Integer, HostMemory.Near> near =
                Map.of(0, new HostMemory.Near(0, heap.mapping()), 1, new HostMemory.Near(1, heap.mapping()));
        List<ShmArena> arenas = List.of(
                new ShmArena(new HostMemory(heap, near, 0, "simple")),
                new ShmArena(new HostMemory(heap, near, 1, "simple")));
        long[] fifos = arenas.stream()
                .mapToLong(arena -> arena.allocate(arena.fifoBytes(), true))
                .toArray();
        ProtocolThresholds slotsOnly = ProtocolThresholds.of("simple", 1, ProtocolThresholds.Traffic.EXCHANGE);
        Route unused = new Route(new Leftovers(ThreadTransport.connect(1).getFirst()), 0, 0, 0, 0, true);
        Race.run(2, rank -> {
            ShmArena arena = arenas.get(rank);
            SendConnection out = new ShmSendConnection(arena, fifos[rank], arena.slots(0), unused);
            RecvConnection in = new ShmRecvConnection(arena, heap.mapping(), fifos[1 - rank], arena.slots(0), unused);
            Region source = Region.of(MemorySegment.ofArray(new byte[longest]));
            MemorySegment expected = MemorySegment.ofArray(new byte[longest]);
            IntUnaryOperator lengthOf = message -> 1 + message * 7919 % longest;
            int sent = 0;
            int received = 0;
            // Rank 0 sends three times as much, so slots are traded both warm and cold.
            while (sent < (rank == 0 ? 3000 : 1000) || received < (rank == 0 ? 1000 : 3000)) {
                source.segment().fill((byte) (sent + 100 * rank));
                if (sent < (rank == 0 ? 3000 : 1000)
                        && out.send(0, null, source, 0, lengthOf.applyAsInt(sent), slotsOnly) == Progress.DONE) {
                    sent++;
                }
                if (in.poll(lengthOf.applyAsInt(received), RecvConnection.NOWHERE)) {
                    MemorySegment piece =
                            expected.asSlice(0, in.pieceBytes()).fill((byte) (received + 100 * (1 - rank)));
                    assertThat(RawMemory.ALL
                                    .asSlice(in.pieceAddress(), in.pieceBytes())
                                    .mismatch(piece))
                            .isEqualTo(-1);
                    received += in.release() ? 1 : 0;
                }
            }
        });
        arenas.forEach(ShmArena::free);
    }

    @Test
    void anEnvelopeThatFindsNoSlotIsStillCopiedOutOfItsSource() {
        Map<Integer, HostMemory.Near> near = Map.of(0, new HostMemory.Near(0, heap.mapping()));
        ShmArena arena = new ShmArena(new HostMemory(heap, near, 0, "auto"));
        SlotPool slots = arena.slots(0);
        SlotPool.Holder busy = () -> false;
        while (slots.claimShare(busy, arena)) {
            Thread.onSpinWait();
        }
        int bytes = 20_000;
        long fifo = arena.allocate(arena.fifoBytes(), true);
        Route route = new Route(new Leftovers(ChaosTransport.connect(1, 1, 1).getFirst()), 0, 1, 2, 0, true);
        SendConnection out = new ShmSendConnection(arena, fifo, slots, route);
        RecvConnection in = new ShmRecvConnection(arena, heap.mapping(), fifo, slots, route);
        Region source = Region.of(Arena.ofAuto().allocate(bytes).fill((byte) 7));

        // Only a message that the transport declines to buffer shows whose memory it reads.
        while (out.send(0, null, source, 0, bytes, ProtocolThresholds.ENVELOPE) == Progress.DONE) {
            assertThat(in.poll(bytes, RecvConnection.NOWHERE)).isTrue();
            in.release();
        }
        source.segment().fill((byte) 9);

        assertThat(in.poll(bytes, RecvConnection.NOWHERE)).isTrue();
        assertThat(RawMemory.ALL.asSlice(in.pieceAddress(), bytes).toArray(ValueLayout.JAVA_BYTE))
                .containsOnly(7);
        arena.free();
    }

    @Test
    void blocksOfTheHeapComeZeroedAndNeverOverlap() {
        Race.run(4, thread -> {
            SplittableRandom random = new SplittableRandom(thread);
            Deque<long[]> held = new ArrayDeque<>();
            for (int round = 0; round < 400 || !held.isEmpty(); round++) {
                if (round < 400 && (held.size() < 3 || (held.size() < 10 && random.nextBoolean()))) {
                    long bytes = random.nextInt(40) == 0 ? 3 << 20 : random.nextInt(1, 100_000);
                    long offset = heap.allocate(bytes, 0);
                    assertThat(HeapMapping.extentOf(offset + bytes - 1)).isEqualTo(HeapMapping.extentOf(offset));
                    assertThat(heap.mapping().offsetOf(heap.mapping().address(offset)))
                            .isEqualTo(offset);
                    assertFilledWith(0, offset, bytes).fill((byte) (thread + 1));
                    held.add(new long[] {offset, bytes});
                } else {
                    long[] block = random.nextBoolean() ? held.removeFirst() : held.removeLast();
                    assertFilledWith(thread + 1, block[0], block[1]);
                    heap.free(block[0], block[1]);
                }
            }
        });
    }

    private MemorySegment assertFilledWith(int value, long offset, long bytes) {
        MemorySegment block = RawMemory.ALL.asSlice(heap.mapping().address(offset), bytes);
        assertThat(block.mismatch(MemorySegment.ofArray(new byte[(int) bytes]).fill((byte) value)))
                .isEqualTo(-1);
        return block;
    }

    @ParameterizedTest
    @ValueSource(ints = {ShmFifo.BY_REFERENCE, ShmFifo.BY_TRANSPORT})
    void aFrameNamesAPayloadOfUpTo2GiB(int kind) {
        long offset = heap.allocate(4 << 10, 0);
        FifoWriter writer = new FifoWriter(heap.mapping(), offset, 4 << 10);
        FifoReader reader = new FifoReader(heap.mapping(), offset, 4 << 10);
        for (int bytes : List.of(1 << 30, Integer.MAX_VALUE)) {
            writer.putWord(7);
            writer.publish(null, kind, bytes);
            assertThat(reader.hasFrame()).isTrue();
            assertThat(List.of(reader.kind(), reader.bytes(), (int) reader.word()))
                    .containsExactly(kind, bytes, 7);
            reader.consume(0, true);
        }
        heap.free(offset, 4 << 10);
    }
}
