package io.jccl.internal.profile;

import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part in the profile of a job. It sums the rows of its communicators as they close, and after the last sends them to rank
 * 0. Nobody waits for that, so a profile cannot make a job hang.
 */
public final class RankProfile {
    /** Sends rank 0 the message that the writer makes. */
    public interface Sender {
        void send(Consumer<ByteBuffer> writer);
    }

    /** A message has one row, whose label is bounded. */
    public static final int MAX_PART_BYTES = 512;

    private static final byte ROW = 0;

    /** Ends a rank's rows, and says for how long it has run. */
    private static final byte END = 1;

    private final int rank;
    private final int ranks;
    private final Sender sender;

    private Rows rows = new Rows();
    private int openCommunicators;
    private long startNanos;

    /** Only rank 0 has one, from the first message until it is printed. */
    private @Nullable ProfileTable table;

    public RankProfile(int rank, int ranks, Sender sender) {
        this.rank = rank;
        this.ranks = ranks;
        this.sender = sender;
    }

    public synchronized void onOpen() {
        startNanos = openCommunicators++ == 0 ? System.nanoTime() : startNanos;
    }

    public synchronized void onClose(Rows ofCommunicator) {
        for (Row row : ofCommunicator.all()) {
            rows.get(row.key).add(row);
        }
        if (--openCommunicators == 0) {
            long runNanos = System.nanoTime() - startNanos;
            for (Row row : rows.all()) {
                send(out -> row.writeTo(out.putInt(rank).put(ROW)));
            }
            send(out -> out.putInt(rank).put(END).putLong(runNanos));
            rows = new Rows();
        }
    }

    /** On rank 0, takes in a message from a rank's {@link #onClose}. */
    public synchronized void onMessage(ByteBuffer in) {
        table = table == null ? new ProfileTable(ranks) : table;
        int from = in.getInt();
        if (in.get() == ROW) {
            table.add(from, Row.readFrom(in));
        } else {
            table.addRun(from, in.getLong());
        }
    }

    /** Whether rank 0 has heard from every rank. Other ranks have nothing to wait for. */
    public synchronized boolean isComplete() {
        return rank != 0 || (table != null && table.isComplete());
    }

    /** On rank 0, prints what has come, once. */
    public synchronized void print() {
        if (table != null) {
            System.err.print(table.format());
            System.err.flush();
            table = null;
        }
    }

    private void send(Consumer<ByteBuffer> writer) {
        if (rank == 0) {
            ByteBuffer own = ByteBuffer.allocate(MAX_PART_BYTES);
            writer.accept(own);
            onMessage(own.flip());
        } else {
            sender.send(writer);
        }
    }
}
