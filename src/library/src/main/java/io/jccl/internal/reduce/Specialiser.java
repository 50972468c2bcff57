package io.jccl.internal.reduce;

import static java.util.Objects.requireNonNull;

import io.jccl.api.DataType;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/**
 * Makes hidden copies of a loop's class, each with its own type and operation as constants. The JIT then compiles each
 * apart from the others, and no profile is shared.
 */
final class Specialiser {
    /** What one copy is to be. The copy hands itself in as it is initialised, since reflection is slow in a cold JVM. */
    static final class Order {
        final DataType type;
        final Operator.Kind kind;

        @Nullable
        Object copy;

        private Order(DataType type, Operator.Kind kind) {
            this.type = type;
            this.kind = kind;
        }
    }

    private Specialiser() {}

    /** Not for halves. */
    static Loop loopFor(DataType type, Operator.Kind kind) {
        return (Loop) copyOf(Types.isFloating(type) ? "FloatingLoop" : "IntegerLoop", new Order(type, kind));
    }

    static VectorKernel vectorKernelFor(DataType type, Operator.Kind kind) {
        return (VectorKernel) copyOf("VectorLoop", new Order(type, kind));
    }

    /** The class is named, as it may not be initialised itself. */
    private static Object copyOf(String name, Order order) {
        try (InputStream code = requireNonNull(Specialiser.class.getResourceAsStream(name + ".class"))) {
            MethodHandles.lookup().defineHiddenClassWithClassData(code.readAllBytes(), order, true);
            return requireNonNull(order.copy);
        } catch (IOException | IllegalAccessException broken) {
            throw new LinkageError("cannot make the kernel for " + order.kind + " of " + order.type, broken);
        }
    }

    /** What a copy reads its constants from. */
    static Order orderFor(MethodHandles.Lookup copy) {
        try {
            return requireNonNull(MethodHandles.classData(copy, "_", Order.class));
        } catch (IllegalAccessException impossible) {
            throw new LinkageError("a kernel cannot read its own constants", impossible);
        }
    }
}
