package io.jccl.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.api.Blocks;
import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.Operations;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import io.jccl.internal.schedule.Collective;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * One collective call, checked against the serial reference. All ranks derive everyone's data from the seed, and each
 * picks for itself the kind of memory, the style of call and whether to work in place.
 *
 * @param count the elements in the vector or in each block; the most in a block, for a {@code V} form
 */
public record Case(Collective collective, boolean varies, DataType type, ReduceOp op, int count, int root, long seed) {
    private static final byte UNTOUCHED = 0x77;

    /** The model of a layout has an object for each element. */
    private static final int MAX_SCATTERED_COUNT = 20_000;

    /** A random case, with any type and op. */
    public static Case random(Collective collective, int ranks, int count, SplittableRandom random) {
        boolean custom = collective.reduces() && random.nextInt(6) == 0;
        DataType type = custom ? DataType.INT32 : pick(List.of(DataType.values()), random);
        ReduceOp op = custom ? Serial.COMPOSE : pick(Serial.opsFor(type), random);
        boolean varies = collective.hasBlocks() && random.nextInt(3) == 0;
        return new Case(
                collective, varies, type, op, custom ? count / 2 * 2 : count, random.nextInt(ranks), random.nextLong());
    }

    public static <T> T pick(List<T> choices, SplittableRandom random) {
        return choices.get(random.nextInt(choices.size()));
    }

    public void check(Communicator world) {
        SplittableRandom own = new SplittableRandom(seed + world.rank() + 1);
        Memory memory = pick(List.of(Memory.values()), own);
        Style style = memory == Memory.CONFINED_ARENA
                ? pick(List.of(Style.BLOCKING, Style.GROUPED), own)
                : pick(List.of(Style.values()), own);
        check(
                world,
                memory,
                style,
                own.nextBoolean(),
                1,
                count <= MAX_SCATTERED_COUNT && own.nextInt(3) == 0 ? own : null);
    }

    public void check(Communicator world, Memory memory, Style style, boolean wantsInPlace) {
        check(world, memory, style, wantsInPlace, 1);
    }

    /** Out of place, the call may be made several {@code times} over, to get the JIT's attention. */
    public void check(Communicator world, Memory memory, Style style, boolean wantsInPlace, int times) {
        check(world, memory, style, wantsInPlace, times, null);
    }

    /** With {@code layouts}, the call is made on copies of its operands that are laid out at random. */
    public void check(
            Communicator world, Memory memory, Style style, boolean wantsInPlace, int times, SplittableRandom layouts) {
        int rank = world.rank();
        int ranks = world.size();
        Blocks sent = layout(collective.scatters(), ranks, peer -> pairCount(rank, peer), rank);
        Blocks received = layout(collective.gathers(), ranks, peer -> pairCount(peer, rank), rank);
        boolean usesSend = collective != Collective.SCATTER || rank == root;
        boolean usesRecv = (collective != Collective.GATHER && collective != Collective.REDUCE) || rank == root;
        boolean inPlace = collective == Collective.BROADCAST
                || (wantsInPlace
                        && usesSend
                        && usesRecv
                        && (collective != Collective.ALL_TO_ALL || sent.equals(received)));

        try (Arena arena = memory.newArena()) {
            Memory.Guarded sendMemory = memory.holding(blank(sent), type, arena);
            Memory.Guarded recvMemory = memory.holding(blank(received), type, arena);
            List<Span> flat = List.of(sendMemory.span(), recvMemory.span());
            List<Scattered> twins = flat.stream()
                    .filter(_ -> layouts != null)
                    .map(span -> new Scattered(type, span.count(), layouts, arena))
                    .toList();
            Span send = operands(flat, inPlace, sent, received, rank).getFirst();
            Span recv = operands(flat, inPlace, sent, received, rank).getLast();
            List<Span> passed = operands(
                    twins.isEmpty() ? flat : twins.stream().map(Scattered::span).toList(),
                    inPlace,
                    sent,
                    received,
                    rank);
            for (int peer = 0; peer < sent.ranks(); peer++) {
                send.block(sent, peer)
                        .segment()
                        .copyFrom(MemorySegment.ofArray(part(rank, collective.scatters() ? peer : rank)));
            }
            byte[] sendBefore = bytesOf(send);
            byte[] expected = bytesOf(recv);
            for (int peer = 0; usesRecv && peer < received.ranks(); peer++) {
                expect(
                        rank,
                        ranks,
                        peer,
                        Span.of(expected).as(type).block(received, peer).segment());
            }

            IntStream.range(0, twins.size()).forEach(i -> twins.get(i).fillFrom(flat.get(i)));
            for (int time = 0; time < times; time++) {
                style.run(
                        world,
                        calls -> call(
                                calls,
                                usesSend ? passed.getFirst() : null,
                                sent,
                                usesRecv ? passed.getLast() : null,
                                received));
            }
            IntStream.range(0, twins.size()).forEach(i -> twins.get(i).emptyInto(flat.get(i)));

            String label = this + " on rank " + rank + " of " + ranks + ", " + memory + ", " + style
                    + (inPlace ? ", in place" : "");
            assertThat(Arrays.mismatch(bytesOf(recv), expected))
                    .as("first wrong byte of " + label)
                    .isEqualTo(-1);
            assertThat(inPlace || Arrays.equals(bytesOf(send), sendBefore))
                    .as("send is unchanged by " + label)
                    .isTrue();
            sendMemory.assertMarginsIntact();
            recvMemory.assertMarginsIntact();
        }
    }

    /** The send and the receive operand, out of the memory for each. */
    private List<Span> operands(List<Span> memory, boolean inPlace, Blocks sent, Blocks received, int rank) {
        Span send = inPlace && !collective.scatters() ? ownPart(memory.getLast(), received, rank) : memory.getFirst();
        return List.of(
                send,
                inPlace && collective.scatters()
                        ? (collective.gathers() ? send : ownPart(send, sent, rank))
                        : memory.getLast());
    }

    private Object call(Operations<?> calls, Span send, Blocks sent, Span recv, Blocks received) {
        return switch (collective) {
            case BARRIER -> calls.barrier();
            case BROADCAST -> calls.broadcast(recv, root);
            case ALL_REDUCE -> calls.allReduce(send, recv, op);
            case REDUCE -> calls.reduce(send, recv, op, root);
            case SCAN -> calls.scan(send, recv, op);
            case EXCLUSIVE_SCAN -> calls.exclusiveScan(send, recv, op);
            case REDUCE_SCATTER ->
                varies ? calls.reduceScatterV(send, sent, recv, op) : calls.reduceScatter(send, recv, op);
            case SCATTER ->
                varies ? calls.scatterV(send, send == null ? null : sent, recv, root) : calls.scatter(send, recv, root);
            case ALL_GATHER -> varies ? calls.allGatherV(send, recv, received) : calls.allGather(send, recv);
            case GATHER ->
                varies
                        ? calls.gatherV(send, recv, recv == null ? null : received, root)
                        : calls.gather(send, recv, root);
            case ALL_TO_ALL -> varies ? calls.allToAllV(send, sent, recv, received) : calls.allToAll(send, recv);
        };
    }

    private void expect(int rank, int ranks, int peer, MemorySegment block) {
        int contributors = switch (collective) {
            case SCAN -> rank + 1;
            case EXCLUSIVE_SCAN -> rank;
            case BARRIER -> 0;
            default -> ranks;
        };
        if (contributors > 0 && collective.reduces()) {
            List<byte[]> inputs = IntStream.range(0, contributors)
                    .mapToObj(from -> part(from, rank))
                    .toList();
            block.copyFrom(MemorySegment.ofArray(Serial.reduce(type, op, inputs)));
        } else if (contributors > 0) {
            block.copyFrom(MemorySegment.ofArray(part(collective.gathers() ? peer : root, rank)));
        }
    }

    /** What one rank contributes to another. */
    private byte[] part(int from, int to) {
        return Serial.data(type, pairCount(from, to), seed + 1_000_003L * from + (collective.scatters() ? to : 0));
    }

    private int pairCount(int from, int to) {
        if (!varies) {
            return count;
        }
        // Half of the alltoalls are symmetric, as in place they must be.
        long pair = collective != Collective.ALL_TO_ALL
                ? (collective.gathers() ? from : to)
                : seed % 2 == 0 ? from + to : 977L * from + to;
        SplittableRandom random = new SplittableRandom(seed ^ pair);
        return random.nextInt(4) == 0 ? 0 : random.nextInt(count / 2 + 1) * 2;
    }

    /** One block, or one for each rank; in a {@code V} form, with gaps, and on odd ranks in reverse order. */
    private Blocks layout(boolean blockForEachRank, int ranks, IntUnaryOperator countOfPeer, int rank) {
        if (!blockForEachRank) {
            return Blocks.packed(countOfPeer.applyAsInt(rank));
        }
        long[] counts = new long[ranks];
        long[] offsets = new long[ranks];
        long end = 0;
        for (int i = 0; i < ranks; i++) {
            int peer = varies && rank % 2 == 1 ? ranks - 1 - i : i;
            counts[peer] = countOfPeer.applyAsInt(peer);
            offsets[peer] = end + (varies ? 3 : 0);
            end = offsets[peer] + counts[peer];
        }
        return Blocks.at(counts, offsets);
    }

    private byte[] blank(Blocks blocks) {
        long end = IntStream.range(0, blocks.ranks())
                .mapToLong(peer -> blocks.offset(peer) + blocks.count(peer))
                .max()
                .orElseThrow();
        byte[] bytes = new byte[(int) end * type.byteSize()];
        Arrays.fill(bytes, UNTOUCHED);
        return bytes;
    }

    private Span ownPart(Span whole, Blocks blocks, int rank) {
        return collective.hasBlocks() ? whole.block(blocks, rank) : whole;
    }

    private static byte[] bytesOf(Span span) {
        return span.segment().toArray(ValueLayout.JAVA_BYTE);
    }
}
