package io.jccl.launched.mpijar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Status;

/** A program for two ranks: random datatypes, each against its type map written out in full. */
public final class RandomDatatypes {
    private static final SplittableRandom RANDOM = new SplittableRandom(1);

    private record Element(int offset, int bytes) {}

    /** The bounds are MPI's. If {@code resized}, they were given. */
    private record Expanded(List<Element> elements, int lower, int upper, boolean resized) {
        int extent() {
            return upper - lower;
        }

        int[] places() {
            return elements.stream()
                    .flatMapToInt(each -> IntStream.range(each.offset, each.offset + each.bytes))
                    .toArray();
        }
    }

    private record Made(Datatype type, Expanded expanded) {}

    private RandomDatatypes() {}

    public static void main(String[] arguments) throws Exception {
        MPI.Init(arguments);
        MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
        for (int round = 0; round < 1500; round++) {
            check(MPI.COMM_WORLD, make(RANDOM.nextInt(1, 4)), 1 + RANDOM.nextInt(1 << RANDOM.nextInt(5)));
        }
        System.out.println("passed");
        MPI.Finalize();
    }

    private static void check(Intracomm world, Made made, int count) throws MPIException {
        Datatype type = made.type;
        type.commit();
        assertThat(new int[] {type.getLb(), type.getExtent(), type.getSize()})
                .containsExactly(made.expanded.lower, made.expanded.extent(), made.expanded.places().length);
        Expanded all = join(new int[] {count}, new int[1], List.of(made));
        int[] places = all.places();
        int origin = -Math.min(0, IntStream.of(places).min().orElse(0));
        byte[] content =
                new byte[origin + Math.max(0, IntStream.of(places).max().orElse(0)) + 1];
        RANDOM.nextBytes(content);
        ByteBuffer memory =
                RANDOM.nextBoolean() ? MPI.newByteBuffer(content.length) : ByteBuffer.allocate(content.length);
        ByteBuffer buffer = MPI.slice(memory.put(0, content), origin);

        int peer = 1 - world.getRank();
        byte[] packed = new byte[places.length];
        world.sendRecv(buffer, count, type, peer, 0, packed, packed.length, MPI.BYTE, peer, 0);
        assertThat(IntStream.range(0, places.length).allMatch(i -> packed[i] == content[origin + places[i]]))
                .isTrue();

        RANDOM.nextBytes(packed);
        if (IntStream.of(places).distinct().count() < places.length) {
            assertThatThrownBy(() -> world.unpack(packed, 0, buffer, count, type))
                    .hasMessageContaining("twice");
            return;
        }
        int elements = RANDOM.nextInt(all.elements.size() + 1);
        int bytes =
                all.elements.stream().limit(elements).mapToInt(Element::bytes).sum();
        Status status = world.sendRecv(packed, bytes, MPI.BYTE, peer, 0, buffer, count, type, peer, 0);
        IntStream.range(0, bytes).forEach(i -> content[origin + places[i]] = packed[i]);
        assertThat(memory.mismatch(ByteBuffer.wrap(content))).isEqualTo(-1);
        assertThat(status.getElements(type)).isEqualTo(elements);
        status.setElements(type, elements);
        assertThat(status.getCount(MPI.BYTE)).isEqualTo(bytes);
    }

    /** All are built on structs, so that they count in bytes. */
    private static Made make(int depth) throws MPIException {
        if (depth == 0) {
            int shift = RANDOM.nextInt(4);
            Datatype[] primitive = {
                List.of(MPI.BYTE, MPI.SHORT, MPI.INT, MPI.DOUBLE).get(shift)
            };
            return new Made(
                    Datatype.createStruct(new int[] {1}, new int[1], primitive),
                    new Expanded(List.of(new Element(0, 1 << shift)), 0, 1 << shift, false));
        }
        Made old = make(depth - 1);
        int extent = old.expanded.extent();
        int count = RANDOM.nextInt(depth == 1 && RANDOM.nextInt(10) == 0 ? 100 : 5);
        int length = RANDOM.nextInt(1, 3);
        int stride = RANDOM.nextInt(-4, 6);
        int[] lengths = RANDOM.ints(count, 0, 3).toArray();
        int[] places = RANDOM.ints(count, -2, 6 * count + 1).toArray();
        List<Made> parts = new ArrayList<>(Collections.nCopies(count, old));
        return switch (RANDOM.nextInt(6)) {
            case 0 ->
                new Made(Datatype.createContiguous(count, old.type), join(new int[] {count}, new int[1], List.of(old)));
            case 1 -> {
                Arrays.fill(lengths, length);
                Arrays.setAll(places, i -> i * stride * extent);
                yield new Made(Datatype.createVector(count, length, stride, old.type), join(lengths, places, parts));
            }
            case 2 -> {
                Arrays.fill(lengths, length);
                Arrays.setAll(places, i -> i * stride * 13);
                yield new Made(
                        Datatype.createHVector(count, length, stride * 13, old.type), join(lengths, places, parts));
            }
            case 3 -> {
                int[] offsets =
                        IntStream.of(places).map(place -> place * extent).toArray();
                yield new Made(Datatype.createIndexed(lengths, places, old.type), join(lengths, offsets, parts));
            }
            case 4 -> {
                for (int i = 0; i < count; i++) {
                    parts.set(i, make(RANDOM.nextInt(depth)));
                    places[i] *= 9;
                }
                Datatype[] types = parts.stream().map(Made::type).toArray(Datatype[]::new);
                yield new Made(Datatype.createStruct(lengths, places, types), join(lengths, places, parts));
            }
            default -> {
                int resized = RANDOM.nextBoolean() ? extent + RANDOM.nextInt(9) : RANDOM.nextInt(-8, 17);
                yield new Made(
                        Datatype.createResized(old.type, stride, resized),
                        new Expanded(old.expanded.elements, stride, stride + resized, true));
            }
        };
    }

    /** Blocks of so many of each part, at these offsets in bytes. */
    private static Expanded join(int[] lengths, int[] offsets, List<Made> parts) {
        List<Element> elements = new ArrayList<>();
        boolean resized =
                IntStream.range(0, lengths.length).anyMatch(i -> lengths[i] > 0 && parts.get(i).expanded.resized);
        LongSummaryStatistics lowers = new LongSummaryStatistics();
        LongSummaryStatistics uppers = new LongSummaryStatistics();
        for (int block = 0; block < lengths.length; block++) {
            Expanded part = parts.get(block).expanded;
            for (int i = 0; i < lengths[block]; i++) {
                int at = offsets[block] + i * part.extent();
                part.elements.forEach(each -> elements.add(new Element(at + each.offset, each.bytes)));
                if (resized ? part.resized : !part.elements.isEmpty()) {
                    lowers.accept(at + part.lower);
                    uppers.accept(at + part.upper);
                }
            }
        }
        int lower = lowers.getCount() == 0 ? 0 : (int) lowers.getMin();
        int extent = uppers.getCount() == 0 ? 0 : (int) uppers.getMax() - lower;
        int alignment =
                resized ? 1 : elements.stream().mapToInt(Element::bytes).max().orElse(1);
        return new Expanded(elements, lower, lower + Math.ceilDiv(extent, alignment) * alignment, resized);
    }
}
