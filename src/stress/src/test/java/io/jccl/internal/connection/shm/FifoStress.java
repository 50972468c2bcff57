package io.jccl.internal.connection.shm;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.jccl.internal.connection.Header;
import java.util.concurrent.atomic.AtomicLong;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/**
 * A writer races a reader on one FIFO. Each test keeps its FIFO from state to state, so the race is run at every position,
 * across the end of a lap, and over the payloads of earlier laps.
 */
public final class FifoStress {
    private FifoStress() {}

    /** The reader keeps up, so it polls the very frame that is being written. */
    @JCStressTest
    @Outcome(
            id = {"empty", "intact"},
            expect = ACCEPTABLE,
            desc = "A frame is seen whole or not at all.")
    @Outcome(expect = FORBIDDEN, desc = "A frame was torn or lost, or an old payload passed for a flag.")
    @State
    public static class NearlyEmpty {
        private static final Fifo FIFO = new Fifo();

        @Actor
        public void writer() {
            FIFO.write(2);
        }

        @Actor
        public void reader(L_Result result) {
            result.r1 = FIFO.read(40);
        }
    }

    /** The writer keeps the FIFO full, so it reuses the very lines that the reader has just freed. */
    @JCStressTest
    @Outcome(
            id = {"empty", "intact"},
            expect = ACCEPTABLE,
            desc = "A frame stays as it is until it is consumed.")
    @Outcome(expect = FORBIDDEN, desc = "A frame was overwritten before it was consumed.")
    @State
    public static class NearlyFull {
        private static final Fifo FIFO = new Fifo();

        @Actor
        public void writer() {
            FIFO.write(40);
        }

        @Actor
        public void reader(L_Result result) {
            result.r1 = FIFO.read(2);
        }
    }

    private static final class Fifo {
        private static final int BYTES = 4 << 10;

        private final SharedHeap heap = SharedHeap.ofThisProcess();
        private final long offset = heap.allocate(BYTES, 0);
        private final FifoWriter writer = new FifoWriter(heap.mapping(), offset, BYTES);
        private final FifoReader reader = new FifoReader(heap.mapping(), offset, BYTES);
        private final Header written = new Header();
        private final Header expected = new Header();

        /** Only the writer's thread changes it. It lets the reader tell a lost frame from one that is still to come. */
        private final AtomicLong framesWritten = new AtomicLong();

        private long framesRead;

        void write(int tries) {
            for (int i = 0; i < tries; i++) {
                long number = framesWritten.getPlain();
                int bytes = payloadBytes(number);
                if (writer.hasRoom(bytes)) {
                    for (int word = 0; word < bytes / Long.BYTES; word++) {
                        writer.words.put(writer.frame + ShmFifo.PAYLOAD_WORD + word, payload(writer, word));
                    }
                    writer.publish(written.set(number, 1, bytes, number), ShmFifo.IN_FIFO, bytes);
                    framesWritten.setRelease(number + 1);
                }
            }
        }

        String read(int tries) {
            String outcome = "empty";
            for (int i = 0; i < tries; i++) {
                // Read on the first try only, as its cache miss would keep the reader from arriving early.
                boolean due = i == 0 && framesWritten.getAcquire() > framesRead;
                if (reader.hasFrame()) {
                    if (!isIntact()) {
                        return "corrupt";
                    }
                    reader.consume(payloadBytes(framesRead++), true);
                    outcome = "intact";
                } else if (due) {
                    return "lost";
                }
            }
            return outcome;
        }

        private boolean isIntact() {
            int bytes = payloadBytes(framesRead);
            boolean intact = reader.bytes() == bytes
                    && expected.set(framesRead, 1, bytes, framesRead)
                            .isAt(reader.words, reader.frame + ShmFifo.HEADER_WORD);
            for (int word = 0; word < bytes / Long.BYTES; word++) {
                intact &= reader.words.get(reader.frame + ShmFifo.PAYLOAD_WORD + word) == payload(reader, word);
            }
            return intact;
        }

        /** Frames of one to four lines, in an order that does not repeat with the laps. */
        private static int payloadBytes(long number) {
            return (int) ((number * 0x9E3779B97F4A7C15L) >>> 40) % 25 * Long.BYTES;
        }

        /** The worst payload: the flag that a frame on the same line will have in the next lap. */
        private static long payload(ShmFifo end, int word) {
            long position = end.position + end.lapLines + (ShmFifo.PAYLOAD_WORD + word) / ShmFifo.LINE_WORDS;
            return (position << 1 | 1) << Integer.SIZE;
        }
    }
}
