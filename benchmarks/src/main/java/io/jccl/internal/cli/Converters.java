package io.jccl.internal.cli;

import io.jccl.internal.bench.Buffers;
import io.jccl.internal.bench.Choices;
import io.jccl.internal.bench.ElementType;
import io.jccl.internal.settings.ValueSyntax;
import java.util.List;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the values of options: sizes as the settings do, and types and kinds of memory as {@code jccl bench} does. */
final class Converters {
    private Converters() {}

    static final class ToBytes implements ITypeConverter<Long> {
        private static final long MAX_BYTES = 1L << 44;

        @Override
        public Long convert(String text) {
            long bytes = ValueSyntax.bytes(text);
            if (bytes < 0 || bytes > MAX_BYTES) {
                throw new TypeConversionException(
                        "'" + text + "' is not a size up to 16T, such as 65536, 64K or 1.5MiB");
            }
            return bytes;
        }
    }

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
