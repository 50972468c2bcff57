package io.jccl.internal.memory;

import static java.util.Objects.requireNonNull;

import io.jccl.api.DataType;
import org.jspecify.annotations.Nullable;

/** Gives the library access to a span's {@link Region}, which the public API must not show. */
public abstract class SpanAccess {
    private static @Nullable SpanAccess installed;

    /** A constant, so that the JIT turns the look-up into one load. */
    private static final class Constant {
        static final SpanAccess ACCESS = requireNonNull(installed);
    }

    /** {@code Span} does this as it is initialised, and so before any span exists. */
    public static void install(SpanAccess access) {
        installed = access;
    }

    public static Region regionOf(Object span) {
        return Constant.ACCESS.region(span);
    }

    public static Object spanOf(Region region, DataType type) {
        return Constant.ACCESS.span(region, type);
    }

    protected abstract Object span(Region region, DataType type);

    protected abstract Region region(Object span);
}
