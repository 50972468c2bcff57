package io.jccl.internal.memory;

import io.jccl.internal.memory.RunTree.Located;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds a {@link RunTree} from parts at any offsets, in the form that is quickest to copy. */
public final class RunList {
    /** A nested list of up to this many parts is flattened into its parent, which keeps nested structs shallow. */
    private static final int MAX_SPLICED_PARTS = 64;

    /** Above this many, short runs of unequal lengths are cut into equal words, so that one loop can copy them all. */
    private static final int MAX_UNCUT_RUNS = 64;

    private static final int MAX_MEAN_WORDS = 8;

    private long[] offsets;
    private RunTree[] parts;
    private int size;
    private long lowest = Long.MAX_VALUE;
    private boolean alike = true;

    public RunList(int capacity) {
        offsets = new long[capacity];
        parts = new RunTree[capacity];
    }

    /** The offset is that of the part's lowest byte. */
    public void add(long offsetBytes, RunTree part) {
        if (part.bytes == 0) {
            return;
        } else if (size == offsets.length) {
            offsets = Arrays.copyOf(offsets, 2 * size + 1);
            parts = Arrays.copyOf(parts, 2 * size + 1);
        }
        alike = alike && (size == 0 || part.isSameAs(parts[0]));
        lowest = Math.min(lowest, offsetBytes);
        offsets[size] = offsetBytes;
        parts[size++] = part;
    }

    public Located build() {
        if (size == 0) {
            return new Located(0, RunTree.EMPTY);
        }
        RunTree inWords = alike || size <= MAX_UNCUT_RUNS ? null : inWords();
        return new Located(lowest, inWords != null ? inWords : (alike ? this : merged()).tree());
    }

    private RunList merged() {
        RunList merged = new RunList(size);
        for (int i = 0; i < size; i++) {
            RunTree part = parts[i];
            if (part.offsets == null || part.count > MAX_SPLICED_PARTS || size > MAX_SPLICED_PARTS) {
                merged.join(offsets[i], part);
                continue;
            }
            for (int inner = 0; inner < part.count; inner++) {
                merged.join(Math.addExact(offsets[i], part.offsetOf(inner)), part.part(inner));
            }
        }
        return merged;
    }

    /** As {@link #add}, but a run that continues the last one lengthens it. */
    private void join(long offsetBytes, RunTree part) {
        if (size > 0
                && part.isRun()
                && parts[size - 1].isRun()
                && offsetBytes == offsets[size - 1] + parts[size - 1].bytes) {
            size--;
            add(offsets[size], RunTree.run(Math.addExact(parts[size].bytes, part.bytes)));
        } else {
            add(offsetBytes, part);
        }
    }

    private RunTree tree() {
        long[] relative = new long[size];
        boolean even = true;
        for (int i = 0; i < size; i++) {
            relative[i] = Math.subtractExact(offsets[i], lowest);
            even &= i < 2 || relative[i] - relative[i - 1] == relative[1] - relative[0];
        }
        if (size == 1 || (alike && even)) {
            return parts[0].repeated(size, size == 1 ? 0 : relative[1] - relative[0]);
        }
        return new RunTree(relative, Arrays.copyOf(parts, alike ? 1 : size));
    }

    /** The tree with its runs cut into equal words; null unless the parts are all short runs, with a gap somewhere. */
    private @Nullable RunTree inWords() {
        long bytes = 0;
        long lengthBits = Long.BYTES;
        boolean gapless = true;
        for (int i = 0; i < size; i++) {
            if (!parts[i].isRun()) {
                return null;
            }
            gapless &= offsets[i] - offsets[0] == bytes;
            bytes = Math.addExact(bytes, parts[i].bytes);
            lengthBits |= parts[i].bytes;
        }
        long wordBytes = Long.lowestOneBit(lengthBits);
        if (gapless || bytes / wordBytes / size >= MAX_MEAN_WORDS) {
            return null;
        }
        long[] ofWords = new long[Math.toIntExact(bytes / wordBytes)];
        for (int i = 0, word = 0; i < size; i++) {
            word = cut(i, wordBytes, ofWords, word);
        }
        return new RunTree(ofWords, new RunTree[] {RunTree.run(wordBytes)});
    }

    /**
     * Stores the offsets of one run's words in {@code ofWords}, from index {@code first}, and returns the next free
     * index.
     */
    private int cut(int run, long wordBytes, long[] ofWords, int first) {
        long start = Math.subtractExact(offsets[run], lowest);
        int word = first;
        for (long into = 0; into < parts[run].bytes; into += wordBytes) {
            ofWords[word++] = Math.addExact(start, into);
        }
        return word;
    }
}
