package io.jccl.mpicore;

import org.jspecify.annotations.Nullable;

/** An error with its MPI class, on its way to an error handler. */
public final class Fault extends RuntimeException {
    private static final long serialVersionUID = 1;

    final ErrorClass errorClass;

    public Fault(ErrorClass errorClass, String message) {
        super(message);
        this.errorClass = errorClass;
    }

    public Fault(ErrorClass errorClass, String message, Throwable cause) {
        super(message, cause);
        this.errorClass = errorClass;
    }

    public static void unless(boolean holds, ErrorClass errorClass, String message) {
        if (!holds) {
            throw new Fault(errorClass, message);
        }
    }

    public static <T> T present(@Nullable T argument, ErrorClass errorClass, String name) {
        if (argument == null) {
            throw new Fault(errorClass, name + " is null, but this call needs it");
        }
        return argument;
    }

    /** A buffer of the wrong class. {@code advice} goes on from the name of that class. */
    public static Fault wrongBuffer(@Nullable Object buffer, String advice) {
        return new Fault(
                ErrorClass.BUFFER,
                "the buffer is "
                        + (buffer == null
                                ? "null"
                                : "of class " + buffer.getClass().getSimpleName()) + advice);
    }

    public static int count(int count) {
        if (count < 0) {
            throw new Fault(ErrorClass.COUNT, "a count is " + count + "; give 0 or more");
        }
        return count;
    }

    public static void tag(int tag) {
        if (tag < 0) {
            throw new Fault(ErrorClass.TAG, "the tag is " + tag + "; give 0 or more");
        }
    }

    /** Checks that an argument has at least {@code length} entries. */
    public static int[] atLeast(int @Nullable [] array, int length, String name) {
        if (array == null || array.length < length) {
            throw new Fault(
                    ErrorClass.ARG, name + " has " + (array == null ? 0 : array.length) + " entries; give " + length);
        }
        return array;
    }
}
