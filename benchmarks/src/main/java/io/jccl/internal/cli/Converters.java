package io.jccl.internal.cli;

import io.jccl.internal.bench.Buffers;
import io.jccl.internal.bench.Choices;
import io.jccl.internal.bench.ElementType;
import java.util.List;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads types and kinds of memory as {@code jccl bench} does. */
final class Converters {
    private Converters() {}

    static final class ToType implements ITypeConverter<ElementType> {
        @Override
        public ElementType convert(String word) {
            return oneOf("the type", word, ElementType.values());
        }
    }

    static final class ToBuffers implements ITypeConverter<Buffers> {
        @Override
        public Buffers convert(String word) {
            return oneOf("the kind of memory", word, Buffers.values());
        }
    }

    private static <T> T oneOf(String what, String word, T[] valid) {
        try {
            return Choices.one(what, word, List.of(valid));
        } catch (RuntimeException unknown) {
            throw new TypeConversionException(unknown.getMessage());
        }
    }
}
