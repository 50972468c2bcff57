package io.jccl.internal.reduce;

import static java.util.Objects.requireNonNull;

import io.jccl.api.DataType;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/**
 * Makes the kernels, each on first use.
 *
 * <p>There is one scalar loop and one vector loop. Each kernel is a hidden copy of one of those classes with its own
 * type and operation as constants, so the JIT compiles it apart from the others and no profile is shared.
 */
final class Kernels {
    /** The constants of one copy. */
    record Spec(DataType type, Operator.Kind kind, int arrays) {}

    private static final int KINDS = Operator.Kind.values().length;
    private static final int SPECS = DataType.values().length * KINDS;
    private static final @Nullable Kernel[] SCALAR = new Kernel[SPECS];
    private static final @Nullable Kernel[] VECTOR = new Kernel[SPECS * VectorKernel.ARRAY_CHOICES];

    private Kernels() {}

    static Kernel scalar(DataType type, Operator.Kind kind) {
        return cached(SCALAR, "ScalarLoop", type, kind, VectorKernel.NO_ARRAYS);
    }

    /** Only where {@link Vectors#USABLE}. */
    static Kernel vector(DataType type, Operator.Kind kind) {
        return cached(VECTOR, "VectorLoop", type, kind, VectorKernel.NO_ARRAYS);
    }

    /** {@code arrays} is a sum of {@link VectorKernel}'s flags. */
    static VectorKernel vector(DataType type, Operator.Kind kind, int arrays) {
        return (VectorKernel) cached(VECTOR, "VectorLoop", type, kind, arrays);
    }

    /** What a loop's copy reads its constants from. */
    static Spec specOf(MethodHandles.Lookup copy) {
        try {
            return requireNonNull(MethodHandles.classData(copy, "_", Spec.class));
        } catch (IllegalAccessException impossible) {
            throw new LinkageError("a kernel cannot read its own constants", impossible);
        }
    }

    // Kernels hold no state, so a race merely makes one twice.
    private static Kernel cached(@Nullable Kernel[] cache, String loop, DataType type, Operator.Kind kind, int arrays) {
        int index = arrays * SPECS + type.ordinal() * KINDS + kind.ordinal();
        Kernel kernel = cache[index];
        if (kernel == null) {
            kernel = copyOf(loop, new Spec(type, kind, arrays));
            cache[index] = kernel;
        }
        return kernel;
    }

    private static Kernel copyOf(String loop, Spec spec) {
        try (InputStream code = requireNonNull(Kernels.class.getResourceAsStream(loop + ".class"))) {
            return (Kernel) MethodHandles.lookup()
                    .defineHiddenClassWithClassData(code.readAllBytes(), spec, true)
                    .lookupClass()
                    .getDeclaredConstructor()
                    .newInstance();
        } catch (IOException | ReflectiveOperationException broken) {
            throw new LinkageError("cannot make the kernel " + spec, broken);
        }
    }
}
