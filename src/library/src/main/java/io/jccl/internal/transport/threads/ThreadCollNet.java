package io.jccl.internal.transport.threads;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jccl.internal.memory.RawMemory;
import io.jccl.internal.transport.CollNet;
import java.lang.foreign.MemorySegment;

/** A {@link CollNet} for ranks that are threads. The last rank to arrive reduces for all. */
final class ThreadCollNet implements CollNet {
    /** What the members of one group share. */
    static final class Meeting {
        private final long[] addresses;
        private int joined;
        private int arrived;
        private volatile long finished;

        Meeting(int members) {
            addresses = new long[members];
        }

        /** Counts a member in, and returns whether it was the last. */
        synchronized boolean join() {
            return ++joined == addresses.length;
        }

        private synchronized void arrive(int position, long address, int count, Element element, Op op) {
            addresses[position] = address;
            if (++arrived < addresses.length) {
                return;
            }
            long bytes = (long) count * element.bytes;
            for (int member = 1; member < addresses.length; member++) {
                for (long at = 0; at < bytes; at += element.bytes) {
                    combine(addresses[0] + at, addresses[member] + at, element, op);
                }
            }
            for (int member = 1; member < addresses.length; member++) {
                MemorySegment.copy(RawMemory.ALL, addresses[0], RawMemory.ALL, addresses[member], bytes);
            }
            arrived = 0;
            long next = finished + 1;
            finished = next;
        }
    }

    private final Meeting meeting;
    private final int position;
    private long started;

    ThreadCollNet(Meeting meeting, int position) {
        this.meeting = meeting;
        this.position = position;
    }

    @Override
    public void start(long address, int count, Element element, Op op) {
        started++;
        meeting.arrive(position, address, count, element, op);
    }

    @Override
    public boolean test() {
        return meeting.finished == started;
    }

    @Override
    public void close() {}

    private static void combine(long into, long from, Element element, Op op) {
        MemorySegment all = RawMemory.ALL;
        switch (element) {
            case INT32 -> all.set(JAVA_INT, into, (int) combine(all.get(JAVA_INT, into), all.get(JAVA_INT, from), op));
            case INT64 -> all.set(JAVA_LONG, into, combine(all.get(JAVA_LONG, into), all.get(JAVA_LONG, from), op));
            // A double has over twice a float's digits, so rounding twice gives the same as rounding once.
            case FLOAT32 ->
                all.set(JAVA_FLOAT, into, (float)
                        sumOrProduct(all.get(JAVA_FLOAT, into), all.get(JAVA_FLOAT, from), op));
            case FLOAT64 ->
                all.set(JAVA_DOUBLE, into, sumOrProduct(all.get(JAVA_DOUBLE, into), all.get(JAVA_DOUBLE, from), op));
        }
    }

    private static long combine(long left, long right, Op op) {
        return switch (op) {
            case SUM -> left + right;
            case PROD -> left * right;
            case MIN -> Math.min(left, right);
            case MAX -> Math.max(left, right);
            case AND -> left & right;
            case OR -> left | right;
            case XOR -> left ^ right;
        };
    }

    private static double sumOrProduct(double left, double right, Op op) {
        return switch (op) {
            case SUM -> left + right;
            case PROD -> left * right;
            default -> throw new IllegalStateException("floats are not handed over for " + op);
        };
    }
}
