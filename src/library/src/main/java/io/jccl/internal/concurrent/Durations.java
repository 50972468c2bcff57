package io.jccl.internal.concurrent;

/** The library's time constants, each with its reason. The compiler inlines them, so this class is never loaded. */
public final class Durations {
    private static final long MICROS = 1000;
    private static final long MILLIS = 1000 * MICROS;
    private static final long SECONDS = 1000 * MILLIS;

    // Waiting

    /** A yield may hand the core to a JIT thread for milliseconds, so a rank with its own core spins first. */
    public static final long OWN_CORE_SPIN_NANOS = 100 * MICROS;

    /** Ranks commonly drift this far apart. After that, waking late from a park costs a fiftieth of the wait. */
    public static final long OWN_CORE_YIELD_NANOS = 50 * MILLIS;

    /** Ranks that share a core keep polling for as long as a few hops on a slow network take. */
    public static final long SHARED_CORE_YIELD_NANOS = 25 * MILLIS;

    /** A shorter park would cost as much as the system call that makes it. */
    public static final long MIN_PARK_NANOS = 10 * MICROS;

    /** Peers cannot unpark a rank, so this is how late it may notice a message. */
    public static final long MAX_PARK_NANOS = MILLIS;

    /** Several times the cost of waking and polling, so that idle ranks leave a shared core mostly free. */
    public static final long PARK_PER_RANK_NANOS = 200 * MICROS;

    /** Ranks that may park this long are so many that their yields would starve the ranks with work, and the JIT. */
    public static final long NO_YIELD_PARK_NANOS = 8 * MILLIS;

    /** A waiter that leaves polling to another thread is unparked by it, so its own timer is only a fallback. */
    public static final long FIRST_SLEEP_NANOS = 4 * MILLIS;

    /** That waiter then polls once itself, in case the polling thread is held up in a user's op. */
    public static final long MAX_SLEEP_NANOS = 500 * MILLIS;

    /** The background thread spins for a peer's reply, but briefly, as its core may be the program's. */
    public static final long BACKGROUND_SPIN_NANOS = 20 * MICROS;

    /** Unparking the background thread costs a caller microseconds, so it keeps checking for requests this long. */
    public static final long BACKGROUND_LINGER_NANOS = 10 * MILLIS;

    /** A library thread that finds the heap full gives the program this long to free some. */
    public static final long OUT_OF_MEMORY_RETRY_NANOS = 10 * MILLIS;

    /** A cancelled receive that MPI has already matched gets this long to finish, so that its memory can be freed. */
    public static final long CANCEL_NANOS = 100 * MILLIS;

    /** A thread that was interrupted before it began to receive may be cleaning up, and its peer gets this long to send. */
    public static final long INTERRUPTED_RECEIVE_NANOS = SECONDS;

    // Ticks, in which the watchdog runs

    /** Often enough to report a failure promptly, and too seldom to slow a wait. */
    public static final long TICK_NANOS = MILLIS;

    /** Ranks that share a core tick less often in proportion, up to this period. */
    public static final long MAX_CROWDED_TICK_NANOS = 20 * MILLIS;

    /** Ticks that have much to check are spaced out to a 32nd of the time, but no further apart than this. */
    public static final long MAX_TICK_PAUSE_NANOS = 100 * MILLIS;

    /** Short waits on a shared core skip their ticks, but not once a tick is this late. */
    public static final long MAX_TICK_DELAY_NANOS = 200 * MILLIS;

    // The watchdog

    /** Shorter waits are ordinary, and a communicator that has only those needs no stall detector. */
    public static final long FIRST_STALL_CHECK_NANOS = 10 * MILLIS;

    /** A longer gap between checks was not spent waiting: the program was elsewhere, or the process was stopped. */
    public static final long MAX_CHECK_GAP_NANOS = 500 * MILLIS;

    /** The bounds on how often an idle rank with a timeout looks for roll calls: rarely enough to leave its core to the program. */
    public static final long MIN_IDLE_TICK_NANOS = 10 * MILLIS;

    public static final long MAX_IDLE_TICK_NANOS = SECONDS;

    /** How long survivors wait to hear from a rank that they leave out, and that nobody has blamed. */
    public static final long UNNAMED_SURVIVOR_NANOS = 10 * SECONDS;

    /** After this a waiter asks its peer to report failing or closing. Asking sooner would add traffic to healthy jobs. */
    public static final long WATCH_PEER_NANOS = 250 * MILLIS;

    /** After this a rank tells its peers which collective it waits in, so that they can find a mismatch. */
    public static final long ANNOUNCE_WAIT_NANOS = SECONDS;

    /** A receive that waits while other tags have come is likely a mistake. A deadlock's warning comes first. */
    public static final long WARN_OF_UNMATCHED_NANOS = 6 * SECONDS;

    /** A peer may just be computing, so any other wait gets its warning late. */
    public static final long WARN_OF_STALL_NANOS = 60 * SECONDS;

    /** Data can arrive after the control message that its sender sent later, so it gets this long. */
    public static final long LATE_DATA_NANOS = 500 * MILLIS;

    /** Ranks that are inside the library reply in milliseconds. The rest are reported as not heard from. */
    public static final long MISMATCH_REPLY_NANOS = 700 * MILLIS;

    /** Late enough to spare most healthy waits, and early enough for a warning within 10 s. */
    public static final long FIRST_DEADLOCK_PROBE_NANOS = 3 * SECONDS;

    /** The gap between probes grows up to this, so that a deadlock is found soon even if it closes late. */
    public static final long MAX_DEADLOCK_PROBE_GAP_NANOS = 4 * SECONDS;

    /** A deadlock becomes an exception only when nothing has moved for this long, so that late data and the warning come first. */
    public static final long DEADLOCK_PROOF_STILL_NANOS = 8 * SECONDS;

    /** A rank counts as stuck once it has been idle long enough for earlier messages to have arrived. */
    public static final long DEADLOCK_STILL_NANOS = 100 * MILLIS;

    /** A warning needs more certainty than raising a budget does, as a false one misleads the user. */
    public static final long DEADLOCK_WARNING_STILL_NANOS = 2 * SECONDS;

    /** A deadlock probe suppresses those of lower priority only this long, as it may have been dropped. */
    public static final long PROBE_PRIORITY_NANOS = SECONDS;

    /** A sender without credit probes early, as the job stands still until its budget is raised. */
    public static final long FIRST_STARVATION_PROBE_NANOS = 250 * MILLIS;

    /** The gap between those probes doubles up to this, so that a later deadlock is still found soon. */
    public static final long MAX_STARVATION_PROBE_GAP_NANOS = 2 * SECONDS;

    /** The budget is then raised without proof: the receiver may wait for this rank where jccl cannot see, as in MPI. */
    public static final long UNPROVED_STARVATION_NANOS = 10 * SECONDS;

    /** A program that has tested a request this recently is polling it, and so counts as waiting for it. */
    public static final long TESTING_NANOS = 20 * MILLIS;

    /** Describing another thread's wait needs its lock. A poller soon drops that, but a user's op may never. */
    public static final long DESCRIBE_LOCK_NANOS = 200 * MILLIS;

    // Requests, kernels and traces

    /** Eight requests that start within this time have no real work between them, so batching them delays little. */
    public static final long BURST_LAP_NANOS = 400 * MICROS;

    /** A job usually ends right after a failure, and should not start draining messages on its way out. */
    public static final long DRAIN_DELAY_NANOS = 3 * SECONDS;

    /** The thread that warms up vector kernels pauses, because the program and the JIT may need its core. */
    public static final long WARM_UP_PAUSE_NANOS = 5 * MILLIS;

    /** A shorter wait shows no straggler, and would only fill the trace. */
    public static final long MIN_TRACED_WAIT_NANOS = 10 * MICROS;

    /** A wait this long is traced while it lasts, as a job that hangs is often killed with no time to write. */
    public static final long FIRST_TRACED_WAIT_NANOS = 500 * MILLIS;

    /** A wait that is profiled looks this often for whom it waits. Each look takes a lock, and allocates. */
    public static final long LATE_PEER_LOOK_NANOS = 50 * MICROS;

    // Ending a job

    /** The launcher kills all ranks at the first exit, so a rank that was only told of a failure lets the failed rank print first. */
    public static final long PEER_PRINTS_NANOS = SECONDS;

    /** A goodbye leaves without its receiver's help, so a rank need not wait long for that. */
    public static final long SEND_GOODBYES_NANOS = SECONDS;

    /** Under the program's MPI, a peer that closes later than this still has this rank's goodbye, and finds any mismatch itself. */
    public static final long GOODBYES_NANOS = 2 * SECONDS;

    /** A dead peer sends no goodbye, so where a peer may have died the wait for goodbyes has this limit. */
    public static final long LAST_GOODBYES_NANOS = 10 * SECONDS;

    /** A rank that exits with a communicator open waits this long to see if all ranks do, in which case MPI can end cleanly. */
    public static final long EXIT_GRACE_NANOS = 2 * SECONDS;

    /** Without a background thread, the last close delivers buffered messages, but must return if nobody receives them. */
    public static final long HAND_OVER_NANOS = 10 * SECONDS;

    /** An exiting rank checks this often whether it is waiting for a peer that has timed out, and may never answer. */
    public static final long SILENT_PEER_NANOS = 5 * SECONDS;

    /** {@code MPI_Finalize} waits for every rank, so after a peer has timed out it is given only this long. */
    public static final long FINALIZE_NANOS = 20 * SECONDS;

    /** The JVM does not say when the program's shutdown hooks end, so they are polled, often enough not to delay the exit. */
    public static final long HOOK_POLL_NANOS = 2 * MILLIS;

    /** Hooks that are busy get this long to start the threads that they have made. Later hooks wait for it, so it is short. */
    public static final long HOOK_SETTLE_NANOS = 200 * MILLIS;

    /** Those hooks may still use jccl, as for a checkpoint, but one that hangs must not keep MPI open for ever. */
    public static final long OTHER_HOOKS_NANOS = 600 * SECONDS;

    /** Virtual threads cannot be listed, so a hook that is one gets this long to close its communicators. */
    public static final long VIRTUAL_HOOK_NANOS = 5 * SECONDS;

    /** Ranks as threads get this long to end after an interrupt, as one may be stuck outside the library. */
    public static final long INTERRUPTED_RANKS_NANOS = 5 * SECONDS;

    private Durations() {}
}
