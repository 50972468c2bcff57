package io.jccl.internal.memory;

import io.jccl.internal.jit.OutOfLine;

/** Copies runs of a few elements a word at a time, since a bulk copy takes longer than that to get going. */
final class ShortRuns {
    private static final int MAX_RUN_BYTES = 32;

    private ShortRuns() {}

    /** Whether it can take runs of this length out of a region, wherever in it they start. */
    static boolean suit(Region base, long runBytes) {
        return runBytes <= MAX_RUN_BYTES && base.isContiguous();
    }

    /** The runs lie back to back at {@code address}. */
    static void copy(
            Region base, long offsetBytes, long strideBytes, long runs, long runBytes, long address, boolean gathers) {
        Object array = base.array();
        long start = base.start() + offsetBytes;
        long unaligned = start | strideBytes | runBytes;
        int wordBytes = array instanceof double[] || array instanceof long[]
                ? Long.BYTES
                : array instanceof float[] || array instanceof int[] ? Integer.BYTES : 0;
        if (array != null && wordBytes > 0 && (unaligned & (wordBytes - 1)) == 0 && runs <= Integer.MAX_VALUE) {
            for (long word = 0; word < runBytes; word += wordBytes) {
                int index = (int) ((start + word) / wordBytes);
                if (gathers) {
                    gather(array, index, (int) (strideBytes / wordBytes), (int) runs, address + word, runBytes);
                } else {
                    scatter(array, index, (int) (strideBytes / wordBytes), (int) runs, address + word, runBytes);
                }
            }
        } else if (runBytes % Long.BYTES == 0) {
            copyWords(base, offsetBytes, strideBytes, runs, runBytes, address, gathers);
        } else {
            for (long run = 0; run < runs; run++) {
                Pieces.copyBetween(
                        base,
                        offsetBytes + run * strideBytes,
                        Region.ADDRESSES,
                        address + run * runBytes,
                        runBytes,
                        gathers);
            }
        }
    }

    @OutOfLine
    private static void copyWords(
            Region base, long offsetBytes, long strideBytes, long runs, long runBytes, long address, boolean gathers) {
        for (long word = 0; word < runBytes; word += Long.BYTES) {
            for (long run = 0; run < runs; run++) {
                if (gathers) {
                    RawMemory.putLong(
                            address + run * runBytes + word, base.getWord(offsetBytes + run * strideBytes + word));
                } else {
                    base.putWord(
                            offsetBytes + run * strideBytes + word, RawMemory.getLong(address + run * runBytes + word));
                }
            }
        }
    }

    @OutOfLine
    private static void gather(Object array, int index, int stride, int runs, long address, long pitchBytes) {
        for (int run = 0; run < runs; run++, index += stride, address += pitchBytes) {
            if (array instanceof double[] doubles) {
                RawMemory.putLong(address, Double.doubleToRawLongBits(doubles[index]));
            } else if (array instanceof float[] floats) {
                RawMemory.putInt(address, Float.floatToRawIntBits(floats[index]));
            } else if (array instanceof long[] longs) {
                RawMemory.putLong(address, longs[index]);
            } else {
                RawMemory.putInt(address, ((int[]) array)[index]);
            }
        }
    }

    @OutOfLine
    private static void scatter(Object array, int index, int stride, int runs, long address, long pitchBytes) {
        for (int run = 0; run < runs; run++, index += stride, address += pitchBytes) {
            if (array instanceof double[] doubles) {
                doubles[index] = Double.longBitsToDouble(RawMemory.getLong(address));
            } else if (array instanceof float[] floats) {
                floats[index] = Float.intBitsToFloat(RawMemory.getInt(address));
            } else if (array instanceof long[] longs) {
                longs[index] = RawMemory.getLong(address);
            } else {
                ((int[]) array)[index] = RawMemory.getInt(address);
            }
        }
    }
}
