package io.jccl.internal.profile;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * One rank's totals for one label and kind of call. The public counts change under the communicator's lock. Waits happen outside that
 * lock, so they are added under the row's own.
 */
public final class Row {
    /** A wait for no rank in particular, or for one that could not be found. */
    public static final int NO_PEER = -1;

    /** A row remembers only the peers that it has waited for longest, so that its size does not depend on the job's. */
    static final int MAX_PEERS = 8;

    /** What a row is about. */
    public record Key(String label, String call) {
        /** Longer labels are cut, so that a row fits in a control message. */
        private static final int MAX_LABEL_CHARS = 80;

        public Key {
            label = label.length() <= MAX_LABEL_CHARS ? label : label.substring(0, MAX_LABEL_CHARS);
        }
    }

    final Key key;

    public long calls;
    public long bytes;

    /** The time in calls before they began to wait. */
    public long busyNanos;

    /** The time from then on, and the part of it in which nothing moved. */
    private long waitNanos;

    private long idleNanos;

    /** Ranks of the job, and the idle time that is due to each. */
    final int[] peers = new int[MAX_PEERS];

    final long[] idleNanosByPeer = new long[MAX_PEERS];

    public Row(Key key) {
        this.key = key;
        Arrays.fill(peers, NO_PEER);
    }

    public synchronized void addWait(long nanos) {
        waitNanos += nanos;
    }

    /** Records that, during a wait, nothing came from this rank of the job. */
    public synchronized void addIdle(int peer, long nanos) {
        idleNanos += nanos;
        blame(peer, nanos);
    }

    synchronized long nanos() {
        return busyNanos + waitNanos;
    }

    synchronized long idleNanos() {
        return idleNanos;
    }

    synchronized void add(Row other) {
        calls += other.calls;
        bytes += other.bytes;
        busyNanos += other.nanos();
        idleNanos += other.idleNanos();
        for (int i = 0; i < MAX_PEERS; i++) {
            blame(other.peers[i], other.idleNanosByPeer[i]);
        }
    }

    synchronized void writeTo(ByteBuffer out) {
        putText(out, key.label());
        putText(out, key.call());
        out.putLong(calls).putLong(bytes).putLong(nanos()).putLong(idleNanos);
        for (int i = 0; i < MAX_PEERS; i++) {
            out.putInt(peers[i]).putLong(idleNanosByPeer[i]);
        }
    }

    static Row readFrom(ByteBuffer in) {
        Row row = new Row(new Key(getText(in), getText(in)));
        row.calls = in.getLong();
        row.bytes = in.getLong();
        row.busyNanos = in.getLong();
        row.idleNanos = in.getLong();
        for (int i = 0; i < MAX_PEERS; i++) {
            row.peers[i] = in.getInt();
            row.idleNanosByPeer[i] = in.getLong();
        }
        return row;
    }

    /** A new peer takes the place and the time of the least, as in the Space-Saving algorithm, so a frequent one is never lost. */
    private void blame(int peer, long nanos) {
        if (peer == NO_PEER) {
            return;
        }
        int place = 0;
        for (int i = 0; i < MAX_PEERS && peers[place] != peer; i++) {
            place = peers[i] == peer || idleNanosByPeer[i] < idleNanosByPeer[place] ? i : place;
        }
        peers[place] = peer;
        idleNanosByPeer[place] += nanos;
    }

    private static void putText(ByteBuffer out, String text) {
        byte[] utf8 = text.getBytes(UTF_8);
        out.putInt(utf8.length).put(utf8);
    }

    private static String getText(ByteBuffer in) {
        byte[] utf8 = new byte[in.getInt()];
        in.get(utf8);
        return new String(utf8, UTF_8);
    }
}
