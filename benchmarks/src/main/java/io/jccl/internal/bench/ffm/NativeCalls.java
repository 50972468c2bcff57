package io.jccl.internal.bench.ffm;

import static io.jccl.internal.bench.Side.TAG;

import io.jccl.api.Span;
import io.jccl.internal.bench.NonBlockingCall;
import io.jccl.internal.bench.Operands;
import io.jccl.internal.bench.TimedCollective;
import io.jccl.internal.transport.ffm.Abi;
import io.jccl.internal.transport.ffm.MpiLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Locale;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** libmpi's call for each collective. A non-blocking one has an I in its name, and a request as its last argument. */
final class NativeCalls {

    private record Signature(String name, List<Long> arguments) {
        Signature(String name, long... arguments) {
            this(name, LongStream.of(arguments).boxed().toList());
        }
    }

    private final MpiLibrary library;
    private final Arena arena;
    private final Operands o;
    private final long world;
    private final long type;
    private final long count;

    /** What a call needs besides its buffers is allocated in {@code arena}. */
    NativeCalls(MpiLibrary library, Arena arena, Operands operands) {
        this.library = library;
        this.arena = arena;
        this.o = operands;
        this.world = library.handle(Abi.Handle.COMM_WORLD);
        this.type = library.handle(Handles.of(operands.row().type()));
        this.count = operands.row().count();
    }

    Runnable blocking() {
        if (o.row().collective() == TimedCollective.PING_PONG) {
            return NonBlockingCall.inTurn(o.sendAndRecvInTurn(
                    bind("MPI_", sending(o.partner())),
                    bind("MPI_", receiving(o.partner()), library.abi().statusIgnore)));
        }
        return bind("MPI_", collective());
    }

    List<NonBlockingCall> deferred() {
        return switch (o.row().collective()) {
            case SEND_RECV -> List.of(started(receiving(o.previous())), started(sending(o.next())));
            case PING_PONG -> o.sendAndRecvInTurn(started(sending(o.partner())), started(receiving(o.partner())));
            default -> List.of(started(collective()));
        };
    }

    private Signature collective() {
        long send = o.inPlace() ? library.abi().inPlace : address(o.send());
        long recv = address(o.inPlace() ? o.whole() : o.recv());
        long part = o.inPlace() ? library.abi().inPlace : address(o.recv());
        long op = library.handle(Handles.of(o.row().op()));
        long own = o.blocks().count(o.rank());
        long counts = ints(o.blocks()::count);
        long offsets = ints(o.blocks()::offset);
        return switch (o.row().collective()) {
            case ALL_REDUCE -> new Signature("Allreduce", send, recv, count, type, op, world);
            case ALL_GATHER -> new Signature("Allgather", send, count, type, recv, count, type, world);
            case REDUCE_SCATTER -> new Signature("Reduce_scatter_block", send, recv, count, type, op, world);
            case ALL_TO_ALL -> new Signature("Alltoall", send, count, type, recv, count, type, world);
            case BROADCAST -> new Signature("Bcast", address(o.data()), count, type, o.root(), world);
            case REDUCE -> new Signature("Reduce", send, recv, count, type, op, o.root(), world);
            case GATHER -> new Signature("Gather", send, count, type, recv, count, type, o.root(), world);
            case SCATTER ->
                new Signature("Scatter", address(o.send()), count, type, part, count, type, o.root(), world);
            case SCAN -> new Signature("Scan", send, recv, count, type, op, world);
            case EXCLUSIVE_SCAN -> new Signature("Exscan", send, recv, count, type, op, world);
            case ALL_GATHER_V -> new Signature("Allgatherv", send, own, type, recv, counts, offsets, type, world);
            case GATHER_V -> new Signature("Gatherv", send, own, type, recv, counts, offsets, type, o.root(), world);
            case SCATTER_V ->
                new Signature("Scatterv", address(o.send()), counts, offsets, type, part, own, type, o.root(), world);
            case REDUCE_SCATTER_V -> new Signature("Reduce_scatter", send, recv, counts, type, op, world);
            case ALL_TO_ALL_V ->
                new Signature("Alltoallv", send, counts, offsets, type, recv, counts, offsets, type, world);
            case BARRIER -> new Signature("Barrier", world);
            case SEND_RECV ->
                o.inPlace()
                        ? new Signature(
                                "Sendrecv_replace",
                                recv,
                                count,
                                type,
                                o.next(),
                                TAG,
                                o.previous(),
                                TAG,
                                world,
                                library.abi().statusIgnore)
                        : new Signature(
                                "Sendrecv",
                                send,
                                count,
                                type,
                                o.next(),
                                TAG,
                                recv,
                                count,
                                type,
                                o.previous(),
                                TAG,
                                world,
                                library.abi().statusIgnore);
            case PING_PONG -> throw new IllegalArgumentException("a ping-pong is two calls");
        };
    }

    private Signature sending(int peer) {
        return new Signature("Send", address(o.send()), count, type, peer, TAG, world);
    }

    private Signature receiving(int peer) {
        return new Signature("Recv", address(o.recv()), count, type, peer, TAG, world);
    }

    private NonBlockingCall started(Signature call) {
        long request = arena.allocate(ValueLayout.JAVA_LONG).address();
        Runnable start = bind("MPI_I", new Signature(call.name().toLowerCase(Locale.ROOT), call.arguments()), request);
        Runnable wait = NativeCall.of(library, "MPI_Wait", request, library.abi().statusIgnore);
        return new NonBlockingCall() {
            @Override
            public void start() {
                start.run();
            }

            @Override
            public void await() {
                wait.run();
            }
        };
    }

    private Runnable bind(String prefix, Signature call, long... more) {
        return NativeCall.of(
                library,
                prefix + call.name(),
                LongStream.concat(call.arguments().stream().mapToLong(Long::longValue), LongStream.of(more))
                        .toArray());
    }

    private long ints(IntToLongFunction ofRank) {
        return arena.allocateFrom(
                        ValueLayout.JAVA_INT,
                        IntStream.range(0, o.row().ranks())
                                .map(rank -> Math.toIntExact(ofRank.applyAsLong(rank)))
                                .toArray())
                .address();
    }

    private static long address(Span span) {
        return span.segment().address();
    }
}
