package io.jccl.mpicore;

import io.jccl.api.Communicator;
import io.jccl.api.JcclException;
import io.jccl.api.Request;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Closes the communicators that the program has freed. In MPI, {@code free} is local and other ranks may go on using
 * the communicator, whereas jccl's {@code close()} would fail their pending calls. So {@code free} only starts a
 * barrier, and the communicator is closed once every rank has joined that.
 */
final class Closing {
    private static final String LABEL = "free or MPI.Finalize";

    /** The barrier is null if the communicator is broken. */
    private record Marked(CommBacking comm, @Nullable Request barrier) {}

    // The barriers are polled. A future would count as waiting, and could trip the timeout setting.
    private static final Deque<Marked> MARKED = new ArrayDeque<>();

    private static final Set<CommBacking> STARTED = new HashSet<>();

    private Closing() {}

    /** For a communicator that this rank will use no more. */
    static void start(CommBacking comm) {
        Request barrier = null;
        try {
            // This waits for an iDup that is under way, so it must not hold the lock.
            Communicator communicator = comm.communicator();
            if (!claim(comm)) {
                return;
            }
            barrier = communicator.named(LABEL).async().barrier();
        } catch (JcclException broken) {
            LateFailures.keepUnlessReported(comm, broken);
        }
        mark(new Marked(comm, barrier));
    }

    /** Closes those that every rank has freed, up to the first that some rank has not. That one goes to the back. */
    static synchronized void closeFinished() {
        for (Marked next = MARKED.poll(); next != null; next = MARKED.poll()) {
            if (!closeIfFinished(next, false)) {
                MARKED.add(next);
                return;
            }
        }
    }

    /** Collective. Closes every communicator, freed or not. */
    static void closeAll(CommBacking world) {
        for (CommBacking comm : Session.OPEN.values()) {
            if (comm.handle > CommBacking.WORLD
                    || (comm.handle == CommBacking.SELF && !comm.made().isEmpty())) {
                start(comm);
            }
        }
        world.communicator().named(LABEL).barrier();
        synchronized (Closing.class) {
            for (Marked next = MARKED.poll(); next != null; next = MARKED.poll()) {
                closeIfFinished(next, true);
            }
        }
        close(world);
    }

    private static synchronized boolean claim(CommBacking comm) {
        return Session.OPEN.containsKey(comm.handle) && STARTED.add(comm);
    }

    private static synchronized void mark(Marked marked) {
        MARKED.add(marked);
        // A test polls every pending barrier, so a rank that is far ahead of its peers tests ever more rarely.
        if (Integer.bitCount(MARKED.size()) == 1) {
            closeFinished();
        }
    }

    private static boolean closeIfFinished(Marked marked, boolean waits) {
        Request barrier = marked.barrier;
        try {
            if (barrier != null && waits) {
                barrier.await();
            } else if (barrier != null && !barrier.test()) {
                return false;
            }
        } catch (JcclException broken) {
            LateFailures.keepUnlessReported(marked.comm, broken);
        }
        close(marked.comm);
        STARTED.remove(marked.comm);
        return true;
    }

    private static void close(CommBacking comm) {
        Session.OPEN.remove(comm.handle);
        boolean leftMessages = Outbox.hasUnreceived(comm) || comm.isInUse();
        for (Communicator communicator : comm.made()) {
            try {
                communicator.close();
            } catch (JcclException failure) {
                // Unreceived messages make close() throw. MPI allows them, and by now no rank waits for them.
                if (!leftMessages) {
                    LateFailures.keepUnlessReported(comm, failure);
                }
            }
        }
    }
}
