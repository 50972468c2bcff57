package io.jccl.internal.cli;

import io.jccl.internal.settings.ValueSyntax;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a size in bytes as the settings do. */
final class SizeConverter implements ITypeConverter<Long> {
    private static final long MAX_BYTES = 1L << 44;

    @Override
    public Long convert(String text) {
        long bytes = ValueSyntax.bytes(text);
        if (bytes < 0 || bytes > MAX_BYTES) {
            throw new TypeConversionException("'" + text + "' is not a size up to 16T, such as 65536, 64K or 1.5MiB");
        }
        return bytes;
    }
}
