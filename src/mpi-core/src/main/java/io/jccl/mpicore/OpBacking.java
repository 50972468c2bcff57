package io.jccl.mpicore;

import io.jccl.api.Combiner;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** An op as it applies to one datatype. */
public sealed interface OpBacking {
    /** Returns jccl's op, for a message of {@code count} of the datatype. */
    ReduceOp reduceOp(TypeMap map, int count);

    Combiner combiner();

    /** A user's function on buffers. It stores {@code in ∘ inOut} in {@code inOut}. */
    interface OnBuffers {
        void call(ByteBuffer in, ByteBuffer inOut, int count);
    }

    /** The same on arrays, in both of which the data starts at {@code offset}. */
    interface OnArrays {
        void call(Object in, Object inOut, int offset, int count);
    }

    /** A predefined op, on a datatype that is made of {@code element}. */
    record Predefined(BuiltIn op, Basic element) implements OpBacking {
        @Override
        public ReduceOp reduceOp(TypeMap map, int count) {
            ReduceOp kernel = op.kernel(element);
            return kernel != null
                    ? kernel
                    : ofRecords(element.map, 1, combiner()).asCommutative();
        }

        @Override
        public Combiner combiner() {
            // This throws if the op does not apply to the type.
            ReduceOp _ = op.kernel(element);
            return (left, right) -> op.combine(element, left, right);
        }

        /** Its name if it runs as a combiner; otherwise null. */
        @Nullable
        String label() {
            return op.kernel(element) != null ? null : op.name();
        }
    }

    /** A user's op, which may count on getting the whole message. Its operands are laid out as the datatype says. */
    record User(Combiner combiner, boolean commutes) implements OpBacking {
        public static User onBuffers(TypeMap map, boolean commutes, OnBuffers function) {
            return new User(
                    (left, right) -> {
                        int count = (int) map.countIn(left.byteSize());
                        ByteBuffer inOut = asBuffer(map, count, right);
                        function.call(asBuffer(map, count, left), inOut, count);
                        (map.isPlain() ? Span.of(right, map.type) : map.spanOf(inOut, 0, count))
                                .copyTo(Span.of(left, map.type));
                    },
                    commutes);
        }

        /** The arrays are those of {@code base}. */
        public static User onArrays(TypeMap map, Basic base, boolean commutes, OnArrays function) {
            return new User(
                    (left, right) -> {
                        int count = (int) map.countIn(left.byteSize());
                        Object inOut = asArray(map, count, base, right);
                        long offsetBytes = bytesBefore(map, count);
                        function.call(
                                asArray(map, count, base, left), inOut, (int) (offsetBytes / base.map.bytes), count);
                        map.spanOf(inOut, offsetBytes, count).copyTo(Span.of(left, map.type));
                    },
                    commutes);
        }

        @Override
        public ReduceOp reduceOp(TypeMap map, int count) {
            ReduceOp op = ofRecords(map, Math.max(1, count), combiner);
            return commutes ? op.asCommutative() : op;
        }

        private static ByteBuffer asBuffer(TypeMap map, int count, MemorySegment packed) {
            ByteBuffer buffer = map.isPlain()
                    ? packed.asByteBuffer()
                    : ByteBuffer.wrap((byte[]) asArray(map, count, Basic.BYTE, packed))
                            .position((int) bytesBefore(map, count))
                            .slice();
            return buffer.order(ByteOrder.nativeOrder());
        }

        private static Object asArray(TypeMap map, int count, Basic base, MemorySegment packed) {
            long before = bytesBefore(map, count);
            long after = Math.max(0, Math.max(map.times(count).trueUpper, count * map.extent()));
            Object array = base.newArray(Math.toIntExact((before + after) / base.map.bytes));
            Span.of(packed, map.type).copyTo(map.spanOf(array, before, count));
            return array;
        }

        /** How far a datatype with negative displacements reaches before the start of its buffer. */
        private static long bytesBefore(TypeMap map, int count) {
            return Math.max(0, -map.times(count).trueLower);
        }
    }

    private static ReduceOp ofRecords(TypeMap map, int count, Combiner combiner) {
        return ReduceOp.of(map.type, Math.toIntExact(Math.max(1, count * map.bytes / map.type.byteSize())), combiner);
    }
}
