package io.jccl.array;

import static java.util.Objects.requireNonNull;

import io.jccl.api.Communicator;
import io.jccl.api.ReduceOp;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs the steps of one save or load so that, after each, the ranks either all go on or all throw. */
final class JointSteps {
    /** The kinds of failure, as they are sent. */
    private static final long BAD_ARGUMENT = 0;

    private static final long MISSING_FILE = 1;
    private static final long OTHER_IO = 2;
    private static final long KINDS = 3;

    interface Step<T> {
        T run() throws IOException;
    }

    interface Action {
        void run() throws IOException;
    }

    private final Communicator ranks;
    private final String verb;
    private final Path path;
    private final Deque<Closeable> resources = new ArrayDeque<>();

    /** Whether the ranks have agreed to fail, so that none needs to be woken. */
    private boolean failedTogether;

    /** {@code verb} and {@code path} are for messages, as in "cannot save field.npy". */
    JointSteps(Communicator ranks, String verb, Path path) {
        this.ranks = ranks;
        this.verb = verb;
        this.path = path;
    }

    /** Runs all of the steps. If this rank alone throws, it aborts the communicator, so that no other waits for it. */
    void run(Runnable steps) {
        try {
            steps.run();
        } catch (RuntimeException | Error failure) {
            if (!failedTogether) {
                ranks.abort("cannot " + verb + " " + path + ": " + failure);
            }
            throw failure;
        } finally {
            release();
        }
    }

    /** As {@link #get}, for a step with no result. */
    void perform(Action action) {
        get(() -> {
            action.run();
            return true;
        });
    }

    /** Collective. Runs a step, and if it fails on any rank, throws the first rank's failure on all. */
    <T> T get(Step<T> step) {
        T result = null;
        Exception failure = null;
        String complaint = null;
        try {
            result = step.run();
        } catch (IOException e) {
            failure = e;
            complaint = "cannot " + verb + " " + path + ": " + describe(e);
        } catch (IllegalArgumentException e) {
            failure = e;
            complaint = e.getMessage();
        }
        String first = Agreement.firstComplaint(ranks, complaint);
        if (first == null) {
            return requireNonNull(result);
        }
        throw commonFailure(first, failure);
    }

    /** Collective. Returns an exception of the same class on every rank, once no rank has a draft left. */
    private RuntimeException commonFailure(String message, @Nullable Exception own) {
        release();
        // The rank is the high digit and the kind the low one, so the minimum has the first failed rank's kind.
        long kind = own instanceof NoSuchFileException
                ? MISSING_FILE
                : own instanceof IOException ? OTHER_IO : BAD_ARGUMENT;
        long firstKind =
                ranks.allReduce(own == null ? Long.MAX_VALUE : ranks.rank() * KINDS + kind, ReduceOp.MIN) % KINDS;
        failedTogether = true;
        if (firstKind == BAD_ARGUMENT) {
            return new IllegalArgumentException(message, own);
        }
        IOException cause =
                firstKind == MISSING_FILE ? new NoSuchFileException(path.toString()) : new IOException(message);
        cause.initCause(own);
        return new UncheckedIOException(message, cause);
    }

    /** Runs a collective that refuses its arguments on every rank or on none. */
    <T> T collective(Supplier<T> collective) {
        try {
            return collective.get();
        } catch (IllegalArgumentException refusal) {
            failedTogether = true;
            throw refusal;
        }
    }

    static String describe(IOException failure) {
        return switch (failure) {
            case NoSuchFileException missing -> missing.getFile() + " does not exist";
            case AccessDeniedException denied -> "permission is denied for " + denied.getFile();
            default -> failure.getMessage() == null ? failure.toString() : failure.getMessage();
        };
    }

    <T extends Closeable> T closeAtEnd(T resource) {
        resources.push(resource);
        return resource;
    }

    private void release() {
        while (!resources.isEmpty()) {
            try {
                resources.pop().close();
            } catch (IOException _) {
                // Nothing is lost: a draft is closed before it is published, and the next save removes one that stays.
            }
        }
    }
}
