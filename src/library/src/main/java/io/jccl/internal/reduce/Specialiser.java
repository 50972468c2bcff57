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
    /**
     * The constants of one copy of a class. Its static initialiser stores an instance in {@code copy}, because creating
     * one by reflection is slow in a cold JVM.
     */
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

    /** The type must not be a 16-bit float; {@link HalfKernel} widens those first. */
    static Loop loopFor(DataType type, Operator.Kind kind) {
        return (Loop) copyOf(Types.isFloating(type) ? "FloatingLoop" : "IntegerLoop", new Order(type, kind));
    }

    static VectorKernel vectorKernelFor(DataType type, Operator.Kind kind) {
        return (VectorKernel) copyOf("VectorLoop", new Order(type, kind));
    }

    /** Takes the template class by name: the template has no constants of its own, so it must never be initialised. */
    private static Object copyOf(String name, Order order) {
        try (InputStream code = requireNonNull(Specialiser.class.getResourceAsStream(name + ".class"))) {
            MethodHandles.lookup().defineHiddenClassWithClassData(code.readAllBytes(), order, true);
            return requireNonNull(order.copy);
        } catch (IOException | IllegalAccessException broken) {
            throw new LinkageError("cannot make the kernel for " + order.kind + " of " + order.type, broken);
        }
    }

    /** Called by a copy's static initialiser, to get its constants. */
    static Order orderFor(MethodHandles.Lookup copy) {
        try {
            return requireNonNull(MethodHandles.classData(copy, "_", Order.class));
        } catch (IllegalAccessException impossible) {
            throw new LinkageError("a kernel cannot read its own constants", impossible);
        }
    }
}
