package io.jccl.internal.reduce;

import io.jccl.api.DataType;
import io.jccl.internal.memory.Region;

/**
 * Exact averages of integers. The elements are summed as longs, which no number of ranks can overflow. A 64-bit element
 * takes two longs, one for its upper half and one for its lower.
 */
public final class IntegerMeans {
    private static final long LOWER_HALF = 0xFFFF_FFFFL;

    private IntegerMeans() {}

    /** Writes {@code count} elements, in the form in which they are summed, to native memory. */
    public static void widen(Tiles tiles, DataType type, Region source, long sourceAt, long sumsAddress, int count) {
        Tiles.Tile elements = tiles.left(type);
        Tiles.Tile sums = tiles.right(DataType.INT64);
        int sumBytes = Types.wideBytes(type);
        for (int done = 0; done < count; done += Tiles.BYTES / sumBytes) {
            int part = Math.min(Tiles.BYTES / sumBytes, count - done);
            elements.load(source, sourceAt + (long) done * type.byteSize(), part * type.byteSize());
            widenTile(elements.array, Types.isUnsigned(type), (long[]) sums.array, part);
            sums.store(Region.ADDRESSES, sumsAddress + (long) done * sumBytes, part * sumBytes);
        }
    }

    /** Divides {@code count} finished sums in native memory, toward zero, and stores them as elements. */
    public static void finish(
            Tiles tiles, DataType type, long sumsAddress, Region target, long targetAt, int count, int divisor) {
        Tiles.Tile elements = tiles.left(type);
        Tiles.Tile sums = tiles.right(DataType.INT64);
        int sumBytes = Types.wideBytes(type);
        for (int done = 0; done < count; done += Tiles.BYTES / sumBytes) {
            int part = Math.min(Tiles.BYTES / sumBytes, count - done);
            sums.load(Region.ADDRESSES, sumsAddress + (long) done * sumBytes, part * sumBytes);
            divideTile((long[]) sums.array, elements.array, part, divisor);
            elements.store(target, targetAt + (long) done * type.byteSize(), part * type.byteSize());
        }
    }

    /** The mean of two sign-extended integers of so many {@code bits}, toward zero. It forms no sum that could overflow. */
    static long ofTwo(boolean unsigned, int bits, long a, long b) {
        long different = a ^ b;
        if (unsigned) {
            return (a & b) + ((different & (-1L >>> (Long.SIZE - bits))) >>> 1);
        }
        long floor = (a & b) + (different >> 1);
        return floor + ((floor >>> (Long.SIZE - 1)) & different);
    }

    private static void widenTile(Object elements, boolean unsigned, long[] sums, int count) {
        if (elements instanceof long[] longs) {
            for (int i = 0; i < count; i++) {
                sums[2 * i] = unsigned ? longs[i] >>> Integer.SIZE : longs[i] >> Integer.SIZE;
                sums[2 * i + 1] = longs[i] & LOWER_HALF;
            }
        } else if (elements instanceof int[] ints) {
            for (int i = 0; i < count; i++) {
                sums[i] = unsigned ? Integer.toUnsignedLong(ints[i]) : ints[i];
            }
        } else if (elements instanceof short[] shorts) {
            for (int i = 0; i < count; i++) {
                sums[i] = unsigned ? Short.toUnsignedLong(shorts[i]) : shorts[i];
            }
        } else if (elements instanceof byte[] bytes) {
            for (int i = 0; i < count; i++) {
                sums[i] = unsigned ? Byte.toUnsignedLong(bytes[i]) : bytes[i];
            }
        }
    }

    private static void divideTile(long[] sums, Object elements, int count, int divisor) {
        if (elements instanceof long[] longs) {
            for (int i = 0; i < count; i++) {
                longs[i] = divideHalves(sums[2 * i], sums[2 * i + 1], divisor);
            }
        } else if (elements instanceof int[] ints) {
            for (int i = 0; i < count; i++) {
                ints[i] = (int) (sums[i] / divisor);
            }
        } else if (elements instanceof short[] shorts) {
            for (int i = 0; i < count; i++) {
                shorts[i] = (short) (sums[i] / divisor);
            }
        } else if (elements instanceof byte[] bytes) {
            for (int i = 0; i < count; i++) {
                bytes[i] = (byte) (sums[i] / divisor);
            }
        }
    }

    /** Long division of {@code upperSum * 2^32 + lowerSum}, in two digits of 32 bits. */
    private static long divideHalves(long upperSum, long lowerSum, int divisor) {
        long upper = upperSum + (lowerSum >>> Integer.SIZE);
        long upperQuotient = Math.floorDiv(upper, divisor);
        long rest = (upper - upperQuotient * divisor) << Integer.SIZE | (lowerSum & LOWER_HALF);
        long floor = (upperQuotient << Integer.SIZE) + rest / divisor;
        return upper < 0 && rest % divisor != 0 ? floor + 1 : floor;
    }
}
