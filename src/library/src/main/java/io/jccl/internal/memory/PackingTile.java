package io.jccl.internal.memory;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * A small array of each thread's, which short runs are packed into or unpacked from. It has the element type of the
 * user's memory, because in a cold JVM, loops over arrays and buffers become fast much sooner than loops over segments.
 * Each loop has a method of its own, so that the JIT compiles only those that a program uses.
 */
final class PackingTile {
    static final int BYTES = 8 << 10;

    /**
     * The JIT compiles a method after a number of calls, however little each did. So a loop's first calls get small
     * batches, to reach compiled code sooner.
     */
    private static final int WARM_UP_BATCHES = 6000;

    private static final int WARM_UP_PARTS = 16;

    /**
     * Each thread has two tiles of each kind, because a copy may gather through one and scatter through the other at
     * the same time.
     */
    private static final ThreadLocal<@Nullable PackingTile[]> OF_THREAD =
            ThreadLocal.withInitial(() -> new PackingTile[2 * ArrayKind.values().length]);

    final Region region;
    private final Object array;

    /** Empty unless its kind is bytes. */
    private final ByteBuffer buffer;

    private final ArrayKind kind;
    private final int shift;
    private final boolean gathers;

    /** How many warm-up batches have run: first for evenly spaced parts, and then for listed ones. */
    private final int[] warmUpBatches = new int[2];

    private PackingTile(ArrayKind kind, boolean gathers) {
        this.kind = kind;
        this.gathers = gathers;
        shift = kind.shift;
        array = Array.newInstance(kind.element.carrier(), BYTES >> shift);
        region = Region.ofArray(array, ArrayKind.segmentOf(array));
        buffer = ByteBuffer.wrap(array instanceof byte[] bytes ? bytes : new byte[0])
                .order(ByteOrder.nativeOrder());
    }

    static PackingTile of(ArrayKind kind, boolean gathers) {
        @Nullable PackingTile[] tiles = OF_THREAD.get();
        int index = 2 * kind.ordinal() + (gathers ? 1 : 0);
        PackingTile tile = tiles[index];
        if (tile == null) {
            tile = new PackingTile(kind, gathers);
            tiles[index] = tile;
        }
        return tile;
    }

    /**
     * Copies one run to or from the tile. {@code memory} is an array of the tile's kind, or for bytes a buffer or a
     * region. Offsets are in bytes.
     */
    void copyRun(Object memory, long at, int tileAt, int bytes) {
        if (memory instanceof Region other) {
            Pieces.copyBetween(other, at, region, tileAt, bytes, gathers);
        } else if (memory instanceof ByteBuffer other) {
            ByteBuffer _ =
                    gathers ? buffer.put(tileAt, other, (int) at, bytes) : other.put((int) at, buffer, tileAt, bytes);
        } else if (gathers) {
            System.arraycopy(memory, (int) (at >> shift), array, tileAt >> shift, bytes >> shift);
        } else {
            System.arraycopy(array, tileAt >> shift, memory, (int) (at >> shift), bytes >> shift);
        }
    }

    /** How many of {@code parts} to copy in one call of a loop: few during warm-up, and then all. */
    int batchOf(RunTree node, int parts) {
        int loop = node.isEven() ? 0 : 1;
        if (parts <= WARM_UP_PARTS || warmUpBatches[loop] == WARM_UP_BATCHES) {
            return parts;
        }
        warmUpBatches[loop]++;
        return WARM_UP_PARTS;
    }

    /** Copies the whole of so many rows of evenly spaced runs in an array, such as the face of a box. */
    void copyRows(Object memory, long at, long rowStrideBytes, int rows, RunTree row, int tileAt) {
        int runs = (int) row.count;
        int stride = (int) (row.stride >> shift);
        int runLength = (int) row.bytesOf(0) >> shift;
        int slot = tileAt >> shift;
        for (int i = 0; i < rows; i++, slot += runs * runLength) {
            int index = (int) ((at + i * rowStrideBytes + row.offsetOf(0)) >> shift);
            for (int element = 0; element < runLength; element++) {
                runArrayLoop(memory, index + element, stride, null, 0, runs, slot + element, runLength);
            }
        }
    }

    /**
     * Copies one word from each of {@code parts} parts of a node. The word lies at {@code at} plus its part's offset.
     */
    void copyWords(Object memory, long at, RunTree node, long firstPart, int parts, int tileAt, int wordBytes) {
        int pitch = (int) node.part(0).bytes >> shift;
        if (memory instanceof Region other) {
            for (int i = 0; i < parts; i++) {
                copyWord(other, at + node.offsetOf(firstPart + i), tileAt + i * pitch, wordBytes);
            }
            return;
        }
        long[] offsets = node.offsets;
        int index = (int) ((offsets == null ? at + node.offsetOf(firstPart) : at) >> shift);
        int stride = (int) (node.stride >> shift);
        int first = offsets == null ? 0 : (int) firstPart;
        int end = first + parts;
        int slot = tileAt >> shift;
        if (kind != ArrayKind.BYTES) {
            runArrayLoop(memory, index, stride, offsets, first, end, slot, pitch);
            return;
        }
        ByteBuffer bytes = (ByteBuffer) memory;
        if (gathers) {
            switch (wordBytes) {
                case Long.BYTES -> gatherLongs(bytes, index, stride, offsets, first, end, slot, pitch);
                case Integer.BYTES -> gatherInts(bytes, index, stride, offsets, first, end, slot, pitch);
                case Short.BYTES -> gatherShorts(bytes, index, stride, offsets, first, end, slot, pitch);
                default -> gatherBytes(bytes, index, stride, offsets, first, end, slot, pitch);
            }
        } else {
            switch (wordBytes) {
                case Long.BYTES -> scatterLongs(bytes, index, stride, offsets, first, end, slot, pitch);
                case Integer.BYTES -> scatterInts(bytes, index, stride, offsets, first, end, slot, pitch);
                case Short.BYTES -> scatterShorts(bytes, index, stride, offsets, first, end, slot, pitch);
                default -> scatterBytes(bytes, index, stride, offsets, first, end, slot, pitch);
            }
        }
    }

    private void runArrayLoop(
            Object memory, int index, int stride, long @Nullable [] offsets, int first, int end, int slot, int pitch) {
        switch (kind) {
            case DOUBLES -> copy((double[]) memory, index, stride, offsets, first, end, slot, pitch);
            case FLOATS -> copy((float[]) memory, index, stride, offsets, first, end, slot, pitch);
            case LONGS -> copy((long[]) memory, index, stride, offsets, first, end, slot, pitch);
            case INTS -> copy((int[]) memory, index, stride, offsets, first, end, slot, pitch);
            case SHORTS -> copy((short[]) memory, index, stride, offsets, first, end, slot, pitch);
            default -> copy((char[]) memory, index, stride, offsets, first, end, slot, pitch);
        }
    }

    private void copyWord(Region memory, long at, int tileAt, int wordBytes) {
        if (wordBytes < Long.BYTES) {
            copyRun(memory, at, tileAt, wordBytes);
        } else if (gathers) {
            buffer.putLong(tileAt, memory.getWord(at));
        } else {
            memory.putWord(at, buffer.getLong(tileAt));
        }
    }

    private void copy(
            double[] memory, int at, int stride, long @Nullable [] offsets, int first, int end, int slot, int pitch) {
        double[] own = (double[]) array;
        for (int i = first; i < end; i++, at += stride, slot += pitch) {
            int index = offsets == null ? at : at + (int) (offsets[i] >> 3);
            if (gathers) {
                own[slot] = memory[index];
            } else {
                memory[index] = own[slot];
            }
        }
    }

    private void copy(
            float[] memory, int at, int stride, long @Nullable [] offsets, int first, int end, int slot, int pitch) {
        float[] own = (float[]) array;
        for (int i = first; i < end; i++, at += stride, slot += pitch) {
            int index = offsets == null ? at : at + (int) (offsets[i] >> 2);
            if (gathers) {
                own[slot] = memory[index];
            } else {
                memory[index] = own[slot];
            }
        }
    }

    private void copy(
            long[] memory, int at, int stride, long @Nullable [] offsets, int first, int end, int slot, int pitch) {
        long[] own = (long[]) array;
        for (int i = first; i < end; i++, at += stride, slot += pitch) {
            int index = offsets == null ? at : at + (int) (offsets[i] >> 3);
            if (gathers) {
                own[slot] = memory[index];
            } else {
                memory[index] = own[slot];
            }
        }
    }

    private void copy(
            int[] memory, int at, int stride, long @Nullable [] offsets, int first, int end, int slot, int pitch) {
        int[] own = (int[]) array;
        for (int i = first; i < end; i++, at += stride, slot += pitch) {
            int index = offsets == null ? at : at + (int) (offsets[i] >> 2);
            if (gathers) {
                own[slot] = memory[index];
            } else {
                memory[index] = own[slot];
            }
        }
    }

    private void copy(
            short[] memory, int at, int stride, long @Nullable [] offsets, int first, int end, int slot, int pitch) {
        short[] own = (short[]) array;
        for (int i = first; i < end; i++, at += stride, slot += pitch) {
            int index = offsets == null ? at : at + (int) (offsets[i] >> 1);
            if (gathers) {
                own[slot] = memory[index];
            } else {
                memory[index] = own[slot];
            }
        }
    }

    private void copy(
            char[] memory, int at, int stride, long @Nullable [] offsets, int first, int end, int slot, int pitch) {
        char[] own = (char[]) array;
        for (int i = first; i < end; i++, at += stride, slot += pitch) {
            int index = offsets == null ? at : at + (int) (offsets[i] >> 1);
            if (gathers) {
                own[slot] = memory[index];
            } else {
                memory[index] = own[slot];
            }
        }
    }

    // Buffers have a loop for each direction. A shared loop would be deoptimised when a rank that has only sent first
    // receives, and be slow until it was recompiled.
    private void gatherLongs(
            ByteBuffer from, int at, int stride, long @Nullable [] offsets, int first, int end, int slot, int pitch) {
        for (int i = first; i < end; i++, at += stride, slot += pitch) {
            buffer.putLong(slot, from.getLong(offsets == null ? at : at + (int) offsets[i]));
        }
    }

    private void scatterLongs(
            ByteBuffer to, int at, int stride, long @Nullable [] offsets, int first, int end, int slot, int pitch) {
        for (int i = first; i < end; i++, at += stride, slot += pitch) {
            to.putLong(offsets == null ? at : at + (int) offsets[i], buffer.getLong(slot));
        }
    }

    private void gatherInts(
            ByteBuffer from, int at, int stride, long @Nullable [] offsets, int first, int end, int slot, int pitch) {
        for (int i = first; i < end; i++, at += stride, slot += pitch) {
            buffer.putInt(slot, from.getInt(offsets == null ? at : at + (int) offsets[i]));
        }
    }

    private void scatterInts(
            ByteBuffer to, int at, int stride, long @Nullable [] offsets, int first, int end, int slot, int pitch) {
        for (int i = first; i < end; i++, at += stride, slot += pitch) {
            to.putInt(offsets == null ? at : at + (int) offsets[i], buffer.getInt(slot));
        }
    }

    private void gatherShorts(
            ByteBuffer from, int at, int stride, long @Nullable [] offsets, int first, int end, int slot, int pitch) {
        for (int i = first; i < end; i++, at += stride, slot += pitch) {
            buffer.putShort(slot, from.getShort(offsets == null ? at : at + (int) offsets[i]));
        }
    }

    private void scatterShorts(
            ByteBuffer to, int at, int stride, long @Nullable [] offsets, int first, int end, int slot, int pitch) {
        for (int i = first; i < end; i++, at += stride, slot += pitch) {
            to.putShort(offsets == null ? at : at + (int) offsets[i], buffer.getShort(slot));
        }
    }

    private void gatherBytes(
            ByteBuffer from, int at, int stride, long @Nullable [] offsets, int first, int end, int slot, int pitch) {
        for (int i = first; i < end; i++, at += stride, slot += pitch) {
            buffer.put(slot, from.get(offsets == null ? at : at + (int) offsets[i]));
        }
    }

    private void scatterBytes(
            ByteBuffer to, int at, int stride, long @Nullable [] offsets, int first, int end, int slot, int pitch) {
        for (int i = first; i < end; i++, at += stride, slot += pitch) {
            to.put(offsets == null ? at : at + (int) offsets[i], buffer.get(slot));
        }
    }
}
