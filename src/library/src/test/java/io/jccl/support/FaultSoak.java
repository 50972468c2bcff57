package io.jccl.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.JcclException;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import io.jccl.api.StallException;
import io.jccl.internal.concurrent.Threads;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;

/**
 * A seeded mix of calls, threads and faults. Every rank must get the right result or an exception from each call, and a
 * round without a fault must have no exception at all.
 */
public final class FaultSoak {
    private static final int THREADS = 2;
    private static final int CALLS_IN_A_ROUND = 40;

    private enum Fault {
        NONE,
        CLOSED_ARENA,
        THROWN_ERROR,
        ABORT
    }

    private static final class Injected extends OutOfMemoryError {
        private static final long serialVersionUID = 1;
    }

    private FaultSoak() {}

    /** Takes the ranks, the seed and the number of calls, and prints the memory in use as it goes. */
    public static void main(String[] arguments) {
        long calls = Long.parseLong(arguments[2]);
        Jobs.run(Integer.parseInt(arguments[0]), world -> {
            for (int tenth = 0; tenth < 10; tenth++) {
                long[] outcomes = run(world, Long.parseLong(arguments[1]) + tenth, calls / 10);
                world.barrier();
                if (world.rank() == 0) {
                    System.out.println(outcomes[0] + " right, " + outcomes[1] + " exceptions, "
                            + (Footprint.allBytes() >> 10) + " KiB in use");
                }
                world.barrier();
            }
        });
    }

    /** Returns how many of this rank's calls were right, and how many threw. */
    public static long[] run(Communicator world, long seed, long calls) {
        SplittableRandom common = new SplittableRandom(seed);
        AtomicLong right = new AtomicLong();
        AtomicLong thrown = new AtomicLong();
        while (world.allReduce(right.get() + thrown.get(), ReduceOp.MIN) < calls) {
            Runnable[] threads = new Runnable[THREADS];
            for (int i = 0; i < THREADS; i++) {
                Communicator own = world.duplicate();
                SplittableRandom random = common.split();
                threads[i] = () -> round(own, random, right, thrown);
            }
            Jobs.together(threads);
        }
        return new long[] {right.get(), thrown.get()};
    }

    private static void round(Communicator comm, SplittableRandom common, AtomicLong right, AtomicLong thrown) {
        Fault fault = common.nextInt(3) == 0 ? Case.pick(List.of(Fault.values()), common) : Fault.NONE;
        int faultyCall = common.nextInt(CALLS_IN_A_ROUND);
        boolean culprit = common.nextInt(comm.size()) == comm.rank();
        SplittableRandom own = new SplittableRandom(common.nextLong() + comm.rank());
        try (comm) {
            for (int call = 0; call < CALLS_IN_A_ROUND; call++) {
                call(comm, common, own, culprit && call == faultyCall ? fault : Fault.NONE);
                right.incrementAndGet();
            }
        } catch (JcclException | IllegalArgumentException | IllegalStateException failure) {
            assertThat(fault).as("the fault behind %s", failure).isNotEqualTo(Fault.NONE);
            assertThat(failure).isNotInstanceOf(StallException.class);
            thrown.incrementAndGet();
        }
    }

    private static void call(Communicator comm, SplittableRandom common, SplittableRandom own, Fault fault) {
        int count = 1 + common.nextInt(1 << common.nextInt(common.nextInt(20) == 0 ? 16 : 9));
        int kind = common.nextInt(4);
        long base = common.nextInt();
        int previous = (comm.rank() + comm.size() - 1) % comm.size();
        int triangle = comm.size() * (comm.size() - 1) / 2;
        @SuppressWarnings("MustBeClosedChecker") // Closing it is the fault.
        Arena arena = fault == Fault.CLOSED_ARENA ? Arena.ofShared() : Arena.ofAuto();
        MemorySegment send = arena.allocateFrom(
                ValueLayout.JAVA_LONG,
                LongStream.range(0, count).map(i -> base + i + comm.rank()).toArray());
        long[] result = new long[count];
        Span in = Span.of(send, DataType.INT64);
        Span out = Span.of(result);
        long delayNanos = own.nextLong(200_000);
        Thread saboteur =
                fault == Fault.NONE ? null : Thread.ofPlatform().start(() -> inject(fault, delayNanos, comm, arena));
        Style style = Case.pick(List.of(Style.values()), own);
        try {
            switch (kind) {
                case 0 -> style.run(comm, calls -> calls.allReduce(in, out, ReduceOp.SUM));
                case 1 -> style.run(comm, calls -> calls.allReduce(in, out, sum(fault == Fault.THROWN_ERROR)));
                case 2 -> style.run(comm, calls -> calls.scan(in, out, ReduceOp.MIN));
                default ->
                    comm.group(all -> {
                        all.recv(out, previous, 0);
                        all.send(in, (comm.rank() + 1) % comm.size(), 0);
                    });
            }
        } finally {
            if (saboteur != null) {
                Threads.join(saboteur);
            }
        }
        for (int i = 0; i < count; i++) {
            long expected = kind < 2 ? comm.size() * (base + i) + triangle : base + i + (kind == 2 ? 0 : previous);
            if (result[i] != expected) {
                throw new AssertionError(
                        "element " + i + " of call " + kind + " is " + result[i] + ", not " + expected);
            }
        }
    }

    private static void inject(Fault fault, long delayNanos, Communicator comm, Arena arena) {
        LockSupport.parkNanos(delayNanos);
        if (fault == Fault.ABORT) {
            comm.abort("injected");
        } else if (fault == Fault.CLOSED_ARENA) {
            Throwable refusal = catchThrowable(arena::close);
            assertThat(refusal == null || refusal instanceof IllegalStateException)
                    .isTrue();
        }
    }

    private static ReduceOp sum(boolean fails) {
        return ReduceOp.of(DataType.INT64, 1, (left, right) -> {
            if (fails) {
                throw new Injected();
            }
            for (long at = 0; at < left.byteSize(); at += Long.BYTES) {
                left.set(
                        ValueLayout.JAVA_LONG,
                        at,
                        left.get(ValueLayout.JAVA_LONG, at) + right.get(ValueLayout.JAVA_LONG, at));
            }
        });
    }
}
