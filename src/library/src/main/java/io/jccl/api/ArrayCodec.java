package io.jccl.api;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** An array of numbers as its bytes. */
record ArrayCodec<T>(IntFunction<T> newArray, Function<T, Span> spanOf) implements Codec<T> {
    @Override
    public byte[] encode(T value) {
        MemorySegment memory = spanOf.apply(present(value, "value")).segment();
        if (memory.byteSize() > Integer.MAX_VALUE - Long.BYTES) {
            throw new IllegalArgumentException(
                    "value has " + memory.byteSize() + " bytes, which no array of bytes holds; send it as a Span");
        }
        return memory.toArray(ValueLayout.JAVA_BYTE);
    }

    @Override
    public T decode(byte[] bytes) {
        DataType type = spanOf.apply(newArray.apply(0)).type();
        if (present(bytes, "bytes").length % type.byteSize() != 0) {
            throw new IllegalArgumentException("bytes has " + bytes.length + " bytes, which is not a whole number of "
                    + type + " elements; use the codec that encoded them");
        }
        T value = newArray.apply(bytes.length / type.byteSize());
        spanOf.apply(value).segment().copyFrom(MemorySegment.ofArray(bytes));
        return value;
    }

    static <A> A present(@Nullable A argument, String name) {
        if (argument == null) {
            throw new IllegalArgumentException(name + " is null, which no codec takes; pass an empty one");
        }
        return argument;
    }
}
