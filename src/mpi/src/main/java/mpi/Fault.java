package mpi;

import org.jspecify.annotations.Nullable;

/** An error with its MPI class, on its way to an error handler. */
final class Fault extends RuntimeException {
    private static final long serialVersionUID = 1;

    final int errorClass;

    Fault(int errorClass, String message) {
        super(message);
        this.errorClass = errorClass;
    }

    static void unless(boolean holds, int errorClass, String message) {
        if (!holds) {
            throw new Fault(errorClass, message);
        }
    }

    static <T> T present(@Nullable T argument, int errorClass, String name) {
        if (argument == null) {
            throw new Fault(errorClass, name + " is null, but this call needs it");
        }
        return argument;
    }

    static int count(int count) {
        if (count < 0) {
            throw new Fault(MPI.ERR_COUNT, "a count is " + count + "; give 0 or more");
        }
        return count;
    }

    static void tag(int tag) {
        if (tag < 0) {
            throw new Fault(MPI.ERR_TAG, "the tag is " + tag + "; give 0 or more");
        }
    }

    /** Checks that an argument has at least {@code length} entries. */
    static int[] atLeast(int @Nullable [] array, int length, String name) {
        if (array == null || array.length < length) {
            throw new Fault(
                    MPI.ERR_ARG, name + " has " + (array == null ? 0 : array.length) + " entries; give " + length);
        }
        return array;
    }
}
