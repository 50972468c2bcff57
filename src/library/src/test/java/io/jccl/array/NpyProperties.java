package io.jccl.array;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.api.Box;
import io.jccl.api.DataType;
import io.jccl.api.Span;
import io.jccl.support.Jobs;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random boxes, rank counts, spans and stretch sizes, against an array that is indexed one element at a time. */
@Tag("slow")
class NpyProperties {
    private static final List<DataType> TYPES = List.of(DataType.INT8, DataType.INT16, DataType.INT32, DataType.INT64);

    @TempDir
    Path directory;

    static LongStream seeds() {
        return new Random(1).longs(100);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void anyTilingSavesTheSerialArray(long seed) throws IOException {
        Random random = new Random(seed);
        Serial array = Serial.random(random);
        List<Box> boxes = tiles(RowMajor.whole(array.shape), 1 + random.nextInt(6), random);
        Collections.shuffle(boxes, random);
        TwoPhaseIo.Sizes sizes = sizes(random);
        Path file = directory.resolve("a.npy");

        Jobs.run(boxes.size(), world -> {
            try (Arena arena = Arena.ofConfined()) {
                Box box = boxes.get(world.rank());
                Span data = anySpan(arena, array.type, box.count(), new Random(seed + world.rank() * 7919L));
                Span.of(array.bytesOf(box)).as(array.type).copyTo(data);
                NpyCall.save(world, file, data, box, sizes);
            }
        });

        byte[] saved = Files.readAllBytes(file);
        assertThat(Arrays.copyOfRange(saved, 128, saved.length)).isEqualTo(array.bytes);
        assertThat(Npy.shape(file)).isEqualTo(array.shape);
        assertThat(Npy.type(file)).isEqualTo(array.type);
        assertThat(directory.toFile().list()).containsExactly("a.npy");
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void anyBoxesLoadFromAnyOrder(long seed) throws IOException {
        Random random = new Random(seed);
        Serial array = Serial.random(random);
        int ranks = 1 + random.nextInt(6);
        List<Box> boxes = random.nextBoolean()
                ? tiles(RowMajor.whole(array.shape), ranks, random)
                : IntStream.range(0, ranks)
                        .mapToObj(_ -> anyBox(array.shape, random))
                        .toList();
        TwoPhaseIo.Sizes sizes = sizes(random);
        Path file = Files.write(directory.resolve("a.npy"), array.file(random.nextBoolean(), random.nextBoolean()));

        Jobs.run(ranks, world -> {
            try (Arena arena = Arena.ofConfined()) {
                Box box = boxes.get(world.rank());
                Span data = anySpan(arena, array.type, box.count(), new Random(seed + world.rank() * 7919L));
                NpyCall.load(world, file, data, box, sizes);
                byte[] loaded = new byte[(int) box.count() * array.type.byteSize()];
                data.copyTo(Span.of(loaded).as(array.type));
                assertThat(loaded).as("%s", box).isEqualTo(array.bytesOf(box));
            }
        });
    }

    @SuppressWarnings("ArrayRecordComponent")
    private record Serial(DataType type, long[] shape, byte[] bytes) {
        static Serial random(Random random) {
            DataType type = TYPES.get(random.nextInt(TYPES.size()));
            long[] shape = random.longs(1 + random.nextInt(4), random.nextInt(8) == 0 ? 0 : 1, 10)
                    .toArray();
            byte[] bytes = new byte[(int) RowMajor.whole(shape).count() * type.byteSize()];
            random.nextBytes(bytes);
            return new Serial(type, shape, bytes);
        }

        byte[] bytesOf(Box box) {
            int size = type.byteSize();
            ByteBuffer part = ByteBuffer.allocate((int) box.count() * size);
            for (long element = 0; element < box.count(); element++) {
                long index = 0;
                for (long axis = shape.length - 1L, rest = element, stride = 1; axis >= 0; axis--) {
                    index += (box.from()[(int) axis] + rest % box.extent()[(int) axis]) * stride;
                    rest /= box.extent()[(int) axis];
                    stride *= shape[(int) axis];
                }
                part.put(bytes, (int) index * size, size);
            }
            return part.array();
        }

        byte[] file(boolean fortran, boolean swapped) {
            int size = type.byteSize();
            boolean big = swapped == ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN);
            String text = "{'descr': '%si%d', 'fortran_order': %s, 'shape': (%s)}%n"
                    .formatted(
                            big ? ">" : "<",
                            size,
                            fortran ? "True" : "False",
                            LongStream.of(shape)
                                    .mapToObj(length -> length + ",")
                                    .collect(Collectors.joining()));
            ByteBuffer file = ByteBuffer.allocate(10 + text.length() + bytes.length);
            file.put(("\u0093NUMPY\1\0" + (char) text.length() + "\0" + text).getBytes(ISO_8859_1));
            for (long element = 0; element < bytes.length / size; element++) {
                long index = 0;
                long rest = element;
                for (long length : shape) {
                    index = index * length + rest % length;
                    rest /= length;
                }
                for (int at = 0; at < size; at++) {
                    file.put(bytes[(int) (fortran ? index : element) * size + (swapped ? size - 1 - at : at)]);
                }
            }
            return file.array();
        }
    }

    private static TwoPhaseIo.Sizes sizes(Random random) {
        int stretchBytes = 8 * (1 + random.nextInt(100));
        return new TwoPhaseIo.Sizes(stretchBytes, random.nextBoolean() ? 8 : stretchBytes, 8 << random.nextInt(3));
    }

    /** Cuts a box in two at random places, some of them at an edge. */
    private static List<Box> tiles(Box whole, int count, Random random) {
        List<Box> tiles = new ArrayList<>(List.of(whole));
        while (tiles.size() < count) {
            Box box = tiles.remove(random.nextInt(tiles.size()));
            long[] from = box.from();
            long[] extent = box.extent();
            int axis = random.nextInt(from.length);
            extent[axis] = random.nextLong(extent[axis] + 1);
            tiles.add(Box.of(box.shape(), from, extent));
            from[axis] += extent[axis];
            extent[axis] = box.extent()[axis] - extent[axis];
            tiles.add(Box.of(box.shape(), from, extent));
        }
        return tiles;
    }

    private static Box anyBox(long[] shape, Random random) {
        long[] from = new long[shape.length];
        long[] extent = new long[shape.length];
        for (int axis = 0; axis < shape.length; axis++) {
            extent[axis] = shape[axis] == 0 ? 0 : 1 + random.nextLong(shape[axis]);
            from[axis] = random.nextLong(shape[axis] - extent[axis] + 1);
        }
        return Box.of(shape, from, extent);
    }

    private static Span anySpan(Arena arena, DataType type, long count, Random random) {
        long bytes = 3 * count * type.byteSize();
        Span room = Span.of(
                random.nextBoolean() ? arena.allocate(bytes) : MemorySegment.ofArray(new byte[(int) bytes]), type);
        return switch (random.nextInt(4)) {
            case 0 -> room.strided(0, count, 1, 3);
            case 1 -> Span.concat(room.slice(count, count / 2), room.slice(0, count - count / 2));
            case 2 -> room.slice(0, count).byteSwapped();
            default -> room.slice(count, count);
        };
    }
}
