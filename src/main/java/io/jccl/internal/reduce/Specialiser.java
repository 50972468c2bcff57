package io.jccl.internal.reduce;

import static java.util.Objects.requireNonNull;

import io.jccl.api.DataType;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;

/**
 * Makes hidden copies of a loop's class, each with its own type and operation as constants. The JIT then compiles each
 * apart from the others, and no profile is shared.
 */
final class Specialiser {
    /** Those of one copy. {@code arrays} is a sum of {@link VectorKernel}'s flags. */
    record Constants(DataType type, Operator.Kind kind, int arrays) {}

    private Specialiser() {}

    /** The class is named, as it may not be initialised itself. */
    static Object copyOf(String loop, Constants constants) {
        try (InputStream code = requireNonNull(Specialiser.class.getResourceAsStream(loop + ".class"))) {
            return MethodHandles.lookup()
                    .defineHiddenClassWithClassData(code.readAllBytes(), constants, true)
                    .lookupClass()
                    .getDeclaredConstructor()
                    .newInstance();
        } catch (IOException | ReflectiveOperationException broken) {
            throw new LinkageError("cannot make the kernel " + constants, broken);
        }
    }

    /** What a copy reads its constants from. */
    static Constants constantsOf(MethodHandles.Lookup copy) {
        try {
            return requireNonNull(MethodHandles.classData(copy, "_", Constants.class));
        } catch (IllegalAccessException impossible) {
            throw new LinkageError("a kernel cannot read its own constants", impossible);
        }
    }
}
