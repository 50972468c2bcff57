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
     * @param run its place among those that were run, from 1
     * @param number what messages call it; one of the user's calls may take two runs
     * @param digest a hash of this entry and all before it
     */
    public record Entry(long run, long number, long signature, long count, long detail, int digest, String label) {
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

    private long runs;
    private long number;
    private int digest;

    /** How many have begun. */
    public long runs() {
        return runs;
    }

    /** Null if it has not begun, or is forgotten. */
    public @Nullable Entry entry(long run) {
        if (run < 1 || run > runs || run <= runs - KEPT) {
            return null;
        }
        int at = indexOf(run);
        String label = labels == null ? "" : Objects.requireNonNullElse(labels[at / WORDS], "");
        return new Entry(run, ring[at], ring[at + 1], ring[at + 2], ring[at + 3], (int) ring[at + 4], label);
    }

    /** Up to {@code max} entries, oldest first, ending with {@code run} or else with the latest. */
    public List<Entry> upTo(long run, int max) {
        List<Entry> entries = new ArrayList<>();
        long last = Math.min(run, runs);
        for (long earlier = last - max + 1; earlier <= last; earlier++) {
            Entry entry = entry(earlier);
            if (entry != null) {
                entries.add(entry);
            }
        }
        return entries;
    }

    /** The run that a peer's stamp is from, which holds only its low half. */
    public long runOf(long stamp) {
        return runs + ((int) (stamp >>> Integer.SIZE) - (int) runs);
    }

    /** Records the start of a call, and returns its stamp. */
    long begin(long signature, long count, long detail, Label label) {
        runs++;
        if (labels != null || label.hash() != 0) {
            labels = labels == null ? new String[KEPT] : labels;
            labels[(int) (runs & (KEPT - 1))] = label.text();
        }
        number += Signature.origin(signature) == CallOrigin.SEQUEL ? 0 : 1;
        long stamp = runs << Integer.SIZE | Integer.toUnsignedLong(digest);
        digest = (int) mix(mix(signature + digest) + count + detail);
        int at = indexOf(runs);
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

    private static int indexOf(long run) {
        return (int) (run & (KEPT - 1)) * WORDS;
    }
}
