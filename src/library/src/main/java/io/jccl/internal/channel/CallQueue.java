package io.jccl.internal.channel;

import static java.util.Objects.requireNonNull;

import io.jccl.api.JcclException;
import io.jccl.internal.connection.mesh.Connections;
import io.jccl.internal.connection.net.Leftovers;
import io.jccl.internal.memory.Checksum;
import io.jccl.internal.memory.Hull;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.proxy.Workers;
import io.jccl.internal.trace.Tracer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A communicator's collectives in call order. Several are in flight at once, unless their memory overlaps, and they
 * finish in order. The rest wait here, and hold no staging.
 */
public final class CallQueue {
    /** A power of two. */
    static final int MAX_IN_FLIGHT = 32;

    /** Longer calls gain little by overlapping, and each has staging of its own. */
    private static final long MAX_BYTES_IN_FLIGHT = 1 << 20;

    private static final int KEPT_PLACES = 1024;

    private final int rank;
    private final int ranks;
    private final int inlineBytes;
    private final Channels channels;
    private final @Nullable CallTrace trace;
    private final Leftovers leftovers;
    private final CallLog log = new CallLog();

    /** What the calls that have joined since none was in flight read, and write. */
    private final Hull read = new Hull();

    private final Hull written = new Hull();

    /** A ring of the unfinished calls, indexed by sequence number. The {@link #log} counts those that have begun. */
    private @Nullable Call[] calls = new Call[2];

    private long submittedCalls;
    private long finishedCalls;
    private long bytesInFlight;

    /** The call in flight whose memory the next call needs. Remembering it saves comparing the two at every poll. */
    private long blockingSequence;

    private boolean halted;

    /** Whether MPI may still touch the memory of the calls that were in flight when it closed. */
    private boolean inUse;

    /** {@code workerCount} includes the thread that drives this queue. */
    public CallQueue(Connections connections, @Nullable Workers workers, int workerCount, Tracer.@Nullable Rows trace) {
        this.rank = connections.rank();
        this.ranks = connections.ranks();
        this.inlineBytes = connections.leastInlineBytes();
        this.channels = new Channels(connections, workers, workerCount, trace);
        this.trace = trace == null ? null : new CallTrace(trace, ranks);
        this.leftovers = connections.leftovers();
    }

    /**
     * Submits a call. If nothing is ahead of it, it runs at once, and is queued only if it does
     * not get to its end. Returns whether it did; it is then over, and the caller must finish its completion.
     *
     * @param spins as for {@link #progress}
     */
    public boolean runOrSubmit(Call call, int spins) {
        if (isBusy() || halted || trace != null || call.origin != null || call.compiled.channels > 1) {
            submit(call);
            return false;
        }
        call.sequence = ++submittedCalls;
        stamp(call);
        boolean over = false;
        try {
            over = channels.first.runOrAdd(call, spins);
            return over;
        } finally {
            if (over) {
                finishedCalls++;
                call.unbind();
            } else {
                // The call is queued even if it threw, so that failing the communicator finds and ends it.
                calls[placeOf(call.sequence)] = call;
                call.channels = 1;
                claimMemory(call, true);
            }
        }
    }

    public void submit(Call call) {
        if (submittedCalls - finishedCalls == calls.length) {
            resize(2 * calls.length);
        }
        boolean alone = !isBusy();
        call.sequence = ++submittedCalls;
        calls[placeOf(call.sequence)] = call;
        if (alone) {
            begin(call);
        }
    }

    public boolean isBusy() {
        return finishedCalls != submittedCalls;
    }

    /**
     * Returns whether anything moved. What it throws is the failure of the oldest call.
     *
     * @param spins how often a call that is alone may look for a message before giving up for now
     */
    public boolean progress(int spins) {
        if (halted) {
            return false;
        }
        while (log.begunCalls() != submittedCalls && mayJoin(callAt(log.begunCalls() + 1))) {
            begin(callAt(log.begunCalls() + 1));
        }
        boolean moved = channels.progress(spins);
        while (finishedCalls != log.begunCalls() && channels.haveFinished(callAt(finishedCalls + 1))) {
            finish(callAt(finishedCalls + 1));
            moved = true;
        }
        if (isBusy() && finishedCalls == log.begunCalls()) {
            begin(callAt(finishedCalls + 1));
        } else if (calls.length > KEPT_PLACES && !isBusy()) {
            resize(KEPT_PLACES);
        }
        return moved;
    }

    /** Moves no more data, because ranks disagree. */
    public void halt() {
        halted = true;
    }

    /** The oldest call that has not finished. */
    public @Nullable Call current() {
        return isBusy() ? callAt(finishedCalls + 1) : null;
    }

    /** The place in call order of the current call, or else of the last one. Reports go by it, whatever is further ahead. */
    public long currentSequence() {
        return Math.min(finishedCalls + 1, log.begunCalls());
    }

    /** The current call, such as {@code collective 3, barrier()}. */
    public String describeCurrent() {
        CallLog.Entry call = requireNonNull(log.entry(currentSequence()));
        return "collective " + call.number() + ", " + call.describe(ranks);
    }

    public CallLog log() {
        return log;
    }

    public long finishedCalls() {
        return finishedCalls;
    }

    /** The peers that the current call is waiting for. */
    public BitSet awaitedPeers() {
        return channels.awaitedPeers();
    }

    /** All that the calls in flight send to or receive from. */
    public BitSet peersOfCallsInFlight() {
        BitSet peers = new BitSet();
        for (long sequence = finishedCalls + 1; sequence <= Math.min(log.begunCalls(), submittedCalls); sequence++) {
            for (Instruction instruction : callAt(sequence).compiled.instructions) {
                if (instruction.peer >= 0) {
                    peers.set(instruction.peer);
                }
            }
        }
        return peers;
    }

    /** Visits the calls that have not finished, oldest first. */
    public void forEachPending(Consumer<? super Call> visitor) {
        for (long sequence = finishedCalls + 1; sequence <= submittedCalls; sequence++) {
            visitor.accept(callAt(sequence));
        }
    }

    /** Fails whatever is pending, and ends the channels for good. */
    public void close(Failure failure) {
        halted = true;
        // Running out of memory may interrupt this method, so it must be safe to run again.
        inUse |= channels.close();
        for (long sequence = finishedCalls + 1; sequence <= submittedCalls; sequence++) {
            Call call = calls[placeOf(sequence)];
            boolean mayBeTouched = inUse && sequence <= log.begunCalls();
            if (call != null && mayBeTouched) {
                leftovers.keep(call.input);
                leftovers.keep(call.output);
                call.finish(leftovers.endangersUserMemory() ? failure.withBufferInUse() : failure);
            } else if (call != null) {
                call.finish(failure);
            }
        }
        submittedCalls = finishedCalls;
        Arrays.fill(calls, null);
        read.clear();
        written.clear();
    }

    private boolean mayJoin(Call call) {
        if (finishedCalls < blockingSequence
                || log.begunCalls() - finishedCalls == MAX_IN_FLIGHT
                || bytesInFlight + call.payloadBytes() > MAX_BYTES_IN_FLIGHT
                || !channels.areReady()) {
            return false;
        } else if (!written.mayOverlap(call.input)
                && !written.mayOverlap(call.written())
                && !read.mayOverlap(call.written())) {
            return true;
        }
        for (long sequence = log.begunCalls(); sequence > finishedCalls; sequence--) {
            if (call.conflictsWith(callAt(sequence))) {
                blockingSequence = sequence;
                return false;
            }
        }
        return true;
    }

    private void begin(Call call) {
        boolean alone = finishedCalls == log.begunCalls();
        if (trace != null && alone) {
            trace.begin();
        }
        stamp(call);
        if (call.origin != null && !call.input.overlaps(call.target(rank))) {
            call.inputChecksum = new Checksum(call.input);
        }
        claimMemory(call, alone);
        channels.deal(call, alone);
    }

    private void stamp(Call call) {
        call.stamp = log.begin(call.compiled.signature, call.count, call.detail, call.label);
        call.shortChunkBytes = call.compiled.shortChunkBytes(call.extentCount, inlineBytes);
    }

    private void claimMemory(Call call, boolean alone) {
        if (alone) {
            read.clear();
            written.clear();
        }
        read.add(call.input);
        written.add(call.written());
        bytesInFlight += call.payloadBytes();
    }

    private void finish(Call call) {
        Checksum checksum = call.inputChecksum;
        call.inputChecksum = null;
        if (checksum != null && checksum.differsFrom(call.input)) {
            throw new JcclException(Checksum.CHANGED);
        }

        if (trace != null) {
            trace.finished(call, requireNonNull(log.entry(call.sequence)).number());
        }
        calls[placeOf(call.sequence)] = null;
        bytesInFlight -= call.payloadBytes();
        if (++finishedCalls == submittedCalls) {
            // A hull refers to the program's array, and must not keep it alive.
            read.clear();
            written.clear();
        }
        call.unbind();
        call.finish(null);
    }

    private Call callAt(long sequence) {
        return requireNonNull(calls[placeOf(sequence)]);
    }

    private int placeOf(long sequence) {
        return (int) sequence & (calls.length - 1);
    }

    private void resize(int places) {
        @Nullable Call[] resized = new Call[places];
        for (long sequence = finishedCalls + 1; sequence <= submittedCalls; sequence++) {
            resized[(int) sequence & (places - 1)] = callAt(sequence);
        }
        calls = resized;
    }
}
