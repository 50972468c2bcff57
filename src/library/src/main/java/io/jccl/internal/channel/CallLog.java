package io.jccl.internal.channel;

import io.jccl.internal.operation.Label;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The collectives that a rank has begun on one communicator. It keeps the latest for explaining a mismatch, and a
 * digest of all, so that any later message shows whether two ranks ever disagreed, even in a call that only sent.
 */
public final class CallLog {
    /**
     * One collective.
     *
     * @param sequence its place in call order, from 1
     * @param number the number that error messages give it; one of the user's calls may take two sequence numbers
     * @param digest a hash of this entry and all before it
     */
    public record Entry(long sequence, long number, long signature, long count, long detail, int digest, String label) {
        public String describe(int ranks) {
            return Signature.describe(signature, count, ranks) + Label.suffix(label);
        }

        public boolean isSameCall(Entry other) {
            return signature == other.signature && count == other.count && detail == other.detail;
        }
    }

    private static final int KEPT = 256;
    private static final int WORDS = 5;

    private final long[] ring = new long[KEPT * WORDS];
    /** Made by the first call that has a label. */
    private @Nullable String @Nullable [] labels;

    private long begunCalls;
    private long number;
    private int digest;

    /** How many have begun. */
    public long begunCalls() {
        return begunCalls;
    }

    /** Null if it has not begun, or is forgotten. */
    public @Nullable Entry entry(long sequence) {
        if (sequence < 1 || sequence > begunCalls || sequence <= begunCalls - KEPT) {
            return null;
        }
        int at = indexOf(sequence);
        String label = labels == null ? "" : Objects.requireNonNullElse(labels[at / WORDS], "");
        return new Entry(sequence, ring[at], ring[at + 1], ring[at + 2], ring[at + 3], (int) ring[at + 4], label);
    }

    /** Up to {@code max} entries, oldest first, ending with {@code sequence} or else with the latest. */
    public List<Entry> upTo(long sequence, int max) {
        List<Entry> entries = new ArrayList<>();
        long last = Math.min(sequence, begunCalls);
        for (long earlier = last - max + 1; earlier <= last; earlier++) {
            Entry entry = entry(earlier);
            if (entry != null) {
                entries.add(entry);
            }
        }
        return entries;
    }

    /** The sequence number of a peer's stamp, which holds only its low 32 bits. */
    public long sequenceOf(long stamp) {
        return begunCalls + ((int) (stamp >>> Integer.SIZE) - (int) begunCalls);
    }

    /** Records the start of a call, and returns its stamp. */
    long begin(long signature, long count, long detail, Label label) {
        begunCalls++;
        if (labels != null || label.hash() != 0) {
            labels = labels == null ? new String[KEPT] : labels;
            labels[(int) (begunCalls & (KEPT - 1))] = label.text();
        }
        number += Signature.origin(signature) == CallOrigin.SEQUEL ? 0 : 1;
        long stamp = begunCalls << Integer.SIZE | Integer.toUnsignedLong(digest);
        digest = (int) mix(mix(signature + digest) + count + detail);
        int at = indexOf(begunCalls);
        ring[at] = number;
        ring[at + 1] = signature;
        ring[at + 2] = count;
        ring[at + 3] = detail;
        ring[at + 4] = digest;
        return stamp;
    }

    static long mix(long value) {
        long mixed = (value ^ value >>> 32) * 0x9E3779B97F4A7C15L;
        return mixed ^ mixed >>> 32;
    }

    private static int indexOf(long sequence) {
        return (int) (sequence & (KEPT - 1)) * WORDS;
    }
}
