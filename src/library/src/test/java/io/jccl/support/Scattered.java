package io.jccl.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.api.DataType;
import io.jccl.api.Span;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** A span with a random layout, and a model of where each of its elements lies that shares no code with the library's. */
public final class Scattered {
    private static final byte GAP = 0x5A;

    /** A span, and the place of each element. */
    private record View(Span span, List<MemorySegment> cells) {}

    private final DataType type;
    private final SplittableRandom random;
    private final Arena arena;
    private final List<MemorySegment> backings = new ArrayList<>();
    private final View view;

    public Scattered(DataType type, long count, SplittableRandom random, Arena arena) {
        this.type = type;
        this.random = random;
        this.arena = arena;
        this.view = any((int) count, count > 5000 ? 2 : 3);
    }

    public Span span() {
        return view.span();
    }

    public void fillFrom(Span flat) {
        for (int i = 0; i < view.cells().size(); i++) {
            MemorySegment.copy(
                    flat.segment(), (long) i * type.byteSize(), view.cells().get(i), 0, type.byteSize());
        }
    }

    /** Moves the elements out, and checks that no byte between them has changed. */
    public void emptyInto(Span flat) {
        for (int i = 0; i < view.cells().size(); i++) {
            MemorySegment.copy(view.cells().get(i), 0, flat.segment(), (long) i * type.byteSize(), type.byteSize());
            view.cells().get(i).fill(GAP);
        }
        for (MemorySegment backing : backings) {
            assertThat(backing.mismatch(MemorySegment.ofArray(new byte[(int) backing.byteSize()])
                            .fill(GAP)))
                    .as("the first gap that changed")
                    .isEqualTo(-1);
        }
    }

    private View any(int count, int depth) {
        int runLength = divisorOf(count);
        int runs = count / runLength;
        return switch (depth == 0 || count == 0 ? 0 : random.nextInt(1, 5)) {
            case 0 -> flat(count);
            case 1 -> concatenated(count, depth);
            case 2 -> {
                int stride = runLength + random.nextInt(3);
                View base = any(2 + runs * stride, random.nextInt(depth));
                yield pick(
                        base,
                        base.span().strided(1, runs, runLength, stride),
                        i -> 1 + i / runLength * stride + i % runLength,
                        count);
            }
            case 3 -> {
                int rows = divisorOf(runs);
                int[] shape = {runs / rows + 1, rows + random.nextInt(2), runLength + 1};
                View base = any(shape[0] * shape[1] * shape[2], count > 500 ? 0 : random.nextInt(depth));
                yield pick(
                        base,
                        base.span().box(shape, new int[] {1, 0, 1}, new int[] {runs / rows, rows, runLength}),
                        i -> ((1 + i / runLength / rows) * shape[1] + i / runLength % rows) * shape[2]
                                + 1
                                + i % runLength,
                        count);
            }
            default -> {
                int before = random.nextInt(9);
                View base = any(before + count + random.nextInt(9), depth - 1);
                yield pick(base, base.span().slice(before, count), i -> before + i, count);
            }
        };
    }

    private View concatenated(int count, int depth) {
        List<View> parts = new ArrayList<>();
        for (int left = count; left > 0; left -= parts.getLast().cells().size()) {
            parts.add(any(Math.min(left, random.nextInt(2 + count / 3)), random.nextInt(depth)));
        }
        return new View(
                Span.concat(parts.stream().map(View::span).toList()),
                parts.stream().flatMap(part -> part.cells().stream()).toList());
    }

    private View flat(int count) {
        Span span = random.nextInt(4) == 0
                ? Span.of(arena.allocate((long) count * type.byteSize()), type)
                : Memory.arrayOf(type, count).as(type);
        MemorySegment memory = span.segment().fill(GAP);
        backings.add(memory);
        return new View(span, new AbstractList<>() {
            @Override
            public MemorySegment get(int index) {
                return memory.asSlice((long) index * type.byteSize(), type.byteSize());
            }

            @Override
            public int size() {
                return count;
            }
        });
    }

    private static View pick(View base, Span span, IntUnaryOperator indexInBase, int count) {
        return new View(
                span,
                IntStream.range(0, count)
                        .map(indexInBase)
                        .mapToObj(base.cells()::get)
                        .toList());
    }

    private int divisorOf(int count) {
        int divisor = 1 + random.nextInt(random.nextBoolean() ? 4 : 100);
        while (count % divisor != 0) {
            divisor--;
        }
        return divisor;
    }
}
