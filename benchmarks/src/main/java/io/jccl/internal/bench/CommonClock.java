package io.jccl.internal.bench;

import io.jccl.api.Communicator;
import io.jccl.api.Span;
import java.util.concurrent.locks.LockSupport;

/** Rank 0's clock, as every rank can read it. Clocks drift apart, so one of these serves for one row only. */
record CommonClock(long offsetNanos) {
    private static final int ROUND_TRIPS = 10;

    /** Collective. Ranks on rank 0's machine have its clock already; the others ask it, one after another. */
    static CommonClock synchronize(Communicator world, long machine) {
        long[] machines = world.allGather(machine);
        long offsetNanos = 0;
        for (int rank = 1; rank < world.size(); rank++) {
            boolean sameClock = machines[rank] == machines[0] && machines[0] != Crowding.UNKNOWN_MACHINE;
            if (!sameClock && world.rank() == 0) {
                tellTime(world, rank);
            } else if (!sameClock && world.rank() == rank) {
                offsetNanos = askTime(world);
            }
        }
        return new CommonClock(offsetNanos);
    }

    private static void tellTime(Communicator world, int rank) {
        long[] nanos = new long[1];
        for (int trip = 0; trip < ROUND_TRIPS; trip++) {
            world.recv(Span.of(nanos), rank, Side.TAG);
            nanos[0] = System.nanoTime();
            world.send(Span.of(nanos), rank, Side.TAG);
        }
    }

    /** Returns the offset, taking rank 0 to have read its clock half way through the quickest round trip. */
    private static long askTime(Communicator world) {
        long[] nanos = new long[1];
        long quickestNanos = Long.MAX_VALUE;
        long offsetNanos = 0;
        for (int trip = 0; trip < ROUND_TRIPS; trip++) {
            long startNanos = System.nanoTime();
            world.send(Span.of(nanos), 0, Side.TAG);
            world.recv(Span.of(nanos), 0, Side.TAG);
            long tripNanos = System.nanoTime() - startNanos;
            if (tripNanos < quickestNanos) {
                quickestNanos = tripNanos;
                offsetNanos = nanos[0] - (startNanos + tripNanos / 2);
            }
        }
        return offsetNanos;
    }

    long nanos() {
        return System.nanoTime() + offsetNanos;
    }

    /** Sleeps, but spins for the last {@code spinNanos}. */
    void waitUntil(long instantNanos, long spinNanos) {
        for (long left = instantNanos - nanos(); left > 0; left = instantNanos - nanos()) {
            if (left > spinNanos) {
                LockSupport.parkNanos(left - spinNanos);
            } else {
                Thread.onSpinWait();
            }
        }
    }
}
