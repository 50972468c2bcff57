package io.jccl.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArrayPartsTest {
    private static final int ROWS = 100;
    private static final int ROW_BYTES = 120;
    private static final int BYTES = ROWS * ROW_BYTES;
    private static final List<IntFunction<MemorySegment>> ARRAYS_BY_BYTES = List.of(
            bytes -> MemorySegment.ofArray(new byte[bytes]),
            bytes -> MemorySegment.ofArray(new short[bytes / Short.BYTES]),
            bytes -> MemorySegment.ofArray(new char[bytes / Character.BYTES]),
            bytes -> MemorySegment.ofArray(new int[bytes / Integer.BYTES]),
            bytes -> MemorySegment.ofArray(new long[bytes / Long.BYTES]),
            bytes -> MemorySegment.ofArray(new float[bytes / Float.BYTES]),
            bytes -> MemorySegment.ofArray(new double[bytes / Double.BYTES]));

    private final SplittableRandom random = new SplittableRandom(1);

    @Test
    void rowsOfEveryTypeAreCopiedToAndFromEveryKindOfMemory() {
        try (Arena arena = Arena.ofConfined()) {
            List<Region> others = Stream.concat(
                            ARRAYS_BY_BYTES.stream().map(array -> Region.of(array.apply(BYTES))),
                            Stream.of(
                                    Region.of(arena.allocate(BYTES)),
                                    Region.of(arena.allocate(BYTES)).unattended()))
                    .toList();
            for (IntFunction<MemorySegment> array : ARRAYS_BY_BYTES) {
                List<MemorySegment> rows = IntStream.range(0, ROWS)
                        .mapToObj(_ -> array.apply(ROW_BYTES + Long.BYTES).asSlice(Long.BYTES))
                        .toList();
                for (Region other : others) {
                    // Whole elements; and then elements that are cut in the rows, in the other memory, and at the end.
                    checkBothWays(rows, 136, other, 16, BYTES - 200);
                    checkBothWays(rows, 137, other, 16, BYTES - 200);
                    checkBothWays(rows, 136, other, 17, BYTES - 200);
                    checkBothWays(rows, 136, other, 16, BYTES - 201);
                }
            }
        }
    }

    private void checkBothWays(List<MemorySegment> rows, int rowsAt, Region other, int otherAt, int bytes) {
        Region whole = Concatenation.of(rows.stream().map(Region::of).toList());
        List<MemorySegment> flat = List.of(other.segment());
        byte[] inRows = scramble(rows);
        byte[] inOther = scramble(flat);
        Region.copy(whole, rowsAt, other, otherAt, bytes);
        System.arraycopy(inRows, rowsAt, inOther, otherAt, bytes);
        assertThat(Arrays.mismatch(bytesOf(flat), inOther)).isEqualTo(-1);

        inRows = scramble(rows);
        Region.copy(other, otherAt, whole, rowsAt, bytes);
        System.arraycopy(inOther, otherAt, inRows, rowsAt, bytes);
        assertThat(Arrays.mismatch(bytesOf(rows), inRows)).isEqualTo(-1);
    }

    private byte[] scramble(List<MemorySegment> parts) {
        for (MemorySegment part : parts) {
            byte[] noise = new byte[(int) part.byteSize()];
            random.nextBytes(noise);
            part.copyFrom(MemorySegment.ofArray(noise));
        }
        return bytesOf(parts);
    }

    private static byte[] bytesOf(List<MemorySegment> parts) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        parts.forEach(part -> all.writeBytes(part.toArray(ValueLayout.JAVA_BYTE)));
        return all.toByteArray();
    }
}
