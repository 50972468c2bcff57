package io.jccl.internal.bench;

import static io.jccl.internal.bench.Shape.Flow.BLOCK_TO_WHOLE;
import static io.jccl.internal.bench.Shape.Flow.NOTHING;
import static io.jccl.internal.bench.Shape.Flow.WHOLE_TO_BLOCK;
import static io.jccl.internal.bench.Shape.Flow.WHOLE_TO_WHOLE;
import static io.jccl.internal.bench.Shape.Split.EVEN;
import static io.jccl.internal.bench.Shape.Split.NONE;
import static io.jccl.internal.bench.Shape.Split.PAIRWISE;
import static io.jccl.internal.bench.Shape.Split.UNEVEN;

import io.jccl.api.Communicator;
import io.jccl.api.Operations;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/** What can be measured: each row gives shape, bus factor, correct result, blocking call and deferred calls. */
@SuppressWarnings("ImmutableEnumChecker") // the lambdas capture nothing
public enum TimedCollective {
    ALL_REDUCE(
            Shape.WHOLE.reducing(),
            Bus.THERE_AND_BACK,
            Expected::reduction,
            (c, o) -> () -> c.allReduce(o.send(), o.recv(), o.op()),
            o -> List.of(c -> c.allReduce(o.send(), o.recv(), o.op()))),
    ALL_GATHER(
            Shape.of(BLOCK_TO_WHOLE, EVEN),
            Bus.OTHERS_BLOCKS,
            Expected::gathered,
            (c, o) -> () -> c.allGather(o.send(), o.recv()),
            o -> List.of(c -> c.allGather(o.send(), o.recv()))),
    REDUCE_SCATTER(
            Shape.of(WHOLE_TO_BLOCK, EVEN).reducing(),
            Bus.OTHERS_BLOCKS,
            Expected::ownBlockOfReduction,
            (c, o) -> () -> c.reduceScatter(o.send(), o.recv(), o.op()),
            o -> List.of(c -> c.reduceScatter(o.send(), o.recv(), o.op()))),
    ALL_TO_ALL(
            Shape.of(WHOLE_TO_WHOLE, EVEN),
            Bus.OTHERS_BLOCKS,
            Expected::transposed,
            (c, o) -> () -> c.allToAll(o.send(), o.recv()),
            o -> List.of(c -> c.allToAll(o.send(), o.recv()))),
    BROADCAST(
            Shape.WHOLE.withRoot(),
            Bus.EVERYTHING,
            o -> o.rank() == o.root() ? Expected.nothing() : Expected.copyOf(o, o.root()),
            (c, o) -> () -> c.broadcast(o.data(), o.root()),
            o -> List.of(c -> c.broadcast(o.data(), o.root()))),
    REDUCE(
            Shape.WHOLE.reducing().withRoot(),
            Bus.EVERYTHING,
            Expected::reductionAtRoot,
            (c, o) -> () -> c.reduce(o.send(), o.recv(), o.op(), o.root()),
            o -> List.of(c -> c.reduce(o.send(), o.recv(), o.op(), o.root()))),
    GATHER(
            Shape.of(BLOCK_TO_WHOLE, EVEN).withRoot(),
            Bus.OTHERS_BLOCKS,
            Expected::gatheredAtRoot,
            (c, o) -> () -> c.gather(o.send(), o.recv(), o.root()),
            o -> List.of(c -> c.gather(o.send(), o.recv(), o.root()))),
    SCATTER(
            Shape.of(WHOLE_TO_BLOCK, EVEN).withRoot(),
            Bus.OTHERS_BLOCKS,
            Expected::ownBlockOfRoot,
            (c, o) -> () -> c.scatter(o.send(), o.recv(), o.root()),
            o -> List.of(c -> c.scatter(o.send(), o.recv(), o.root()))),
    SCAN(
            Shape.WHOLE.reducing(),
            Bus.EVERYTHING,
            o -> Expected.reductionOfFirst(o, o.rank() + 1),
            (c, o) -> () -> c.scan(o.send(), o.recv(), o.op()),
            o -> List.of(c -> c.scan(o.send(), o.recv(), o.op()))),
    EXCLUSIVE_SCAN(
            Shape.WHOLE.reducing(),
            Bus.EVERYTHING,
            o -> Expected.reductionOfFirst(o, o.rank()),
            (c, o) -> () -> c.exclusiveScan(o.send(), o.recv(), o.op()),
            o -> List.of(c -> c.exclusiveScan(o.send(), o.recv(), o.op()))),
    ALL_GATHER_V(
            Shape.of(BLOCK_TO_WHOLE, UNEVEN),
            Bus.OTHERS_BLOCKS,
            Expected::gathered,
            (c, o) -> () -> c.allGatherV(o.send(), o.recv(), o.blocks()),
            o -> List.of(c -> c.allGatherV(o.send(), o.recv(), o.blocks()))),
    GATHER_V(
            Shape.of(BLOCK_TO_WHOLE, UNEVEN).withRoot(),
            Bus.OTHERS_BLOCKS,
            Expected::gatheredAtRoot,
            (c, o) -> () -> c.gatherV(o.send(), o.recv(), o.blocks(), o.root()),
            o -> List.of(c -> c.gatherV(o.send(), o.recv(), o.blocks(), o.root()))),
    SCATTER_V(
            Shape.of(WHOLE_TO_BLOCK, UNEVEN).withRoot(),
            Bus.OTHERS_BLOCKS,
            Expected::ownBlockOfRoot,
            (c, o) -> () -> c.scatterV(o.send(), o.blocks(), o.recv(), o.root()),
            o -> List.of(c -> c.scatterV(o.send(), o.blocks(), o.recv(), o.root()))),
    REDUCE_SCATTER_V(
            Shape.of(WHOLE_TO_BLOCK, UNEVEN).reducing(),
            Bus.OTHERS_BLOCKS,
            Expected::ownBlockOfReduction,
            (c, o) -> () -> c.reduceScatterV(o.send(), o.blocks(), o.recv(), o.op()),
            o -> List.of(c -> c.reduceScatterV(o.send(), o.blocks(), o.recv(), o.op()))),
    ALL_TO_ALL_V(
            Shape.of(WHOLE_TO_WHOLE, PAIRWISE),
            Bus.OTHERS_BLOCKS,
            Expected::transposed,
            (c, o) -> () -> c.allToAllV(o.send(), o.blocks(), o.recv(), o.blocks()),
            o -> List.of(c -> c.allToAllV(o.send(), o.blocks(), o.recv(), o.blocks()))),
    BARRIER(
            Shape.of(NOTHING, NONE),
            Bus.EVERYTHING,
            _ -> Expected.nothing(),
            (c, _) -> c::barrier,
            _ -> List.of(Operations::barrier)),
    SEND_RECV(
            Shape.WHOLE,
            Bus.EVERYTHING,
            o -> Expected.copyOf(o, o.previous()),
            (c, o) -> () -> c.sendRecv(o.send(), o.next(), o.recv(), o.previous(), Side.TAG),
            o -> List.of(c -> c.recv(o.recv(), o.previous(), Side.TAG), c -> c.send(o.send(), o.next(), Side.TAG))),
    PING_PONG(
            Shape.WHOLE,
            Bus.EVERYTHING,
            o -> Expected.copyOf(o, o.partner()),
            (c, o) -> NonBlockingCall.inTurn(o.sendAndRecvInTurn(
                    () -> c.send(o.send(), o.partner(), Side.TAG), () -> c.recv(o.recv(), o.partner(), Side.TAG))),
            o -> o.sendAndRecvInTurn(
                    c -> c.send(o.send(), o.partner(), Side.TAG), c -> c.recv(o.recv(), o.partner(), Side.TAG)));

    /** How much of the whole buffer must cross a rank's link. */
    private enum Bus {
        EVERYTHING,
        OTHERS_BLOCKS,
        THERE_AND_BACK
    }

    /** One call on {@code async()}, {@code prepare()} or a group, which gives back whatever that does. */
    interface Call {
        Object on(Operations<?> operations);
    }

    final Shape shape;
    private final Bus bus;
    final Function<Operands, List<Expected>> expected;
    final BiFunction<Communicator, Operands, Runnable> blocking;
    final Function<Operands, List<Call>> deferred;

    TimedCollective(
            Shape shape,
            Bus bus,
            Function<Operands, List<Expected>> expected,
            BiFunction<Communicator, Operands, Runnable> blocking,
            Function<Operands, List<Call>> deferred) {
        this.shape = shape;
        this.bus = bus;
        this.expected = expected;
        this.blocking = blocking;
        this.deferred = deferred;
    }

    /** Bus bandwidth over algorithm bandwidth. */
    double busFactor(int ranks) {
        return switch (bus) {
            case EVERYTHING -> 1;
            case OTHERS_BLOCKS -> (ranks - 1.0) / ranks;
            case THERE_AND_BACK -> 2 * (ranks - 1.0) / ranks;
        };
    }

    /** Only a blocking {@code sendRecv} may send and receive the same memory. */
    boolean hasInPlace(boolean deferredCalls) {
        return this != PING_PONG && !(this == SEND_RECV && deferredCalls);
    }

    @Override
    public String toString() {
        return Choices.spell(this);
    }
}
