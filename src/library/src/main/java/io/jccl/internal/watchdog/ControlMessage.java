package io.jccl.internal.watchdog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jccl.internal.channel.CallLog;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A report of a failure, a long wait, credit or closing. Control messages have their own tag, so they never queue
 * behind data. A goodbye is one of kind {@code CLOSING}, {@code GONE} or {@code DISCARDED}.
 *
 * <p>All kinds have one layout. A kind with figures of its own keeps them in components that it has no other use for, and
 * has a factory and accessors that name them.
 *
 * @param from the sender's rank in the communicator
 * @param finishedCalls how many collectives the sender has completed
 * @param disputedSequence for a mismatch, the sequence number of the last collective in which the disagreement can lie
 * @param envelopes for a goodbye, how many point-to-point envelopes the sender has sent the recipient in all
 * @param abandoned for a goodbye, whether the sender left a transfer with the recipient unfinished
 * @param troubled for a goodbye, whether the sender had failed or left work undone, which its own program has been told
 * @param calls the sender's latest collectives, oldest first
 */
public record ControlMessage(
        Kind kind,
        int from,
        long finishedCalls,
        long disputedSequence,
        long envelopes,
        boolean abandoned,
        boolean troubled,
        List<CallLog.Entry> calls,
        String text) {
    /** Small enough that MPI sends it without waiting for the receiver. */
    static final int MAX_BYTES = 3968;

    static final int MAX_CALLS = 32;
    private static final int MAX_TEXT_BYTES = 1800;

    /** To fit the message, only this many of the latest calls keep their full labels. Older labels are cut short. */
    private static final int FULLY_LABELLED_CALLS = 3;

    private static final int MAX_LABEL_BYTES = 100;
    private static final int MAX_OLD_LABEL_BYTES = 8;

    /** Why the message was sent. */
    public enum Kind {
        /**
         * The sender has waited a while in its last call. The text, if any, names ranks that are known to be missing.
         */
        WAITING,

        /** The sender waits for the recipient, and asks to be told if the recipient fails or closes. */
        WATCHING,

        /** The sender says how much of the recipient's eager messages it has received. */
        CREDIT,
        /** The sender's timeout is near, and it asks whether the recipient is alive. */
        ROLL_CALL,
        /** The answer to a roll call. */
        PRESENT,
        /** The ranks, in the text, that the sender's roll call has found dead or away. */
        LOST,
        /** The ranks, in the text, that the failure which the sender is about to report blames. */
        BLAME,
        /** The two phases in which {@link Survivors} make a communicator. */
        PROPOSAL,
        DECISION,
        /** The sender goes on in a subset, with or without the recipient. */
        COMMIT,
        MISMATCH,
        STALLED,
        FAILED,
        /** The sender has closed, but is still delivering buffered messages. */
        CLOSING,
        /** The sender has closed, and will not touch the communicator's tags or memory again. */
        GONE,

        /** The sender gave up while the communicator was being made, and takes no part in the {@link CloseTally}. */
        DISCARDED,

        /** The {@link CloseTally}'s counts on their way up the tree, and its result on the way down. */
        SUBTREE_GONE,
        ALL_GONE
    }

    /** A message that has nothing but its kind and its sender. */
    static ControlMessage of(Kind kind, int from) {
        return of(kind, from, 0, 0, false);
    }

    static ControlMessage credit(int from, long creditBytes) {
        return of(Kind.CREDIT, from, 0, creditBytes, false);
    }

    static ControlMessage present(int from, boolean computing) {
        return of(Kind.PRESENT, from, 0, 0, computing);
    }

    static ControlMessage proposal(int from, long attempt, long proposalHash, String text) {
        return of(Kind.PROPOSAL, from, attempt, proposalHash, false).withText(text);
    }

    static ControlMessage decision(int from, long attempt, String objection) {
        return of(Kind.DECISION, from, attempt, 0, false).withText(objection);
    }

    static ControlMessage commit(int from, long attempt, boolean leavesOutRecipient) {
        return of(Kind.COMMIT, from, attempt, 0, leavesOutRecipient);
    }

    static ControlMessage subtreeGone(int from, long finishedCalls, long envelopeBalance, boolean unclean) {
        return of(Kind.SUBTREE_GONE, from, finishedCalls, envelopeBalance, unclean);
    }

    static ControlMessage allGone(int from, boolean unclean) {
        return of(Kind.ALL_GONE, from, 0, 0, unclean);
    }

    private static ControlMessage of(Kind kind, int from, long finishedCalls, long envelopes, boolean abandoned) {
        return new ControlMessage(kind, from, finishedCalls, 0, envelopes, abandoned, false, List.of(), "");
    }

    /** For {@code CREDIT}: the total of the recipient's eager messages that the sender has received. */
    long creditBytes() {
        return envelopes;
    }

    /** For {@code PRESENT}: whether the sender's program is outside the library. */
    boolean isComputing() {
        return abandoned;
    }

    /** For {@code PROPOSAL}, {@code DECISION} and {@code COMMIT}: which attempt at a subset it belongs to. */
    long attempt() {
        return finishedCalls;
    }

    /** For {@code PROPOSAL}: the hash of the ranks that the sender names. */
    long proposalHash() {
        return envelopes;
    }

    /** For {@code COMMIT}: whether the sender goes on without the recipient. */
    boolean leavesOutRecipient() {
        return abandoned;
    }

    /** For {@code SUBTREE_GONE}: the envelopes that the subtree has sent, minus those that it has received. */
    long envelopeBalance() {
        return envelopes;
    }

    /** For {@code SUBTREE_GONE} and {@code ALL_GONE}: whether the communicator is known to have ended in trouble. */
    boolean isUnclean() {
        return abandoned;
    }

    ControlMessage asTroubled() {
        return new ControlMessage(kind, from, finishedCalls, disputedSequence, envelopes, abandoned, true, calls, text);
    }

    ControlMessage withText(String said) {
        return new ControlMessage(
                kind, from, finishedCalls, disputedSequence, envelopes, abandoned, troubled, calls, said);
    }

    /** Whether the sender will make no more calls. */
    boolean isFinal() {
        return kind != Kind.WAITING && kind != Kind.WATCHING;
    }

    CallLog.@Nullable Entry lastCall() {
        return calls.isEmpty() ? null : calls.getLast();
    }

    void writeTo(ByteBuffer bytes) {
        bytes.putInt(kind.ordinal())
                .putInt(from)
                .putLong(finishedCalls)
                .putLong(disputedSequence)
                .putLong(envelopes);
        bytes.putShort((short) (abandoned ? 1 : 0))
                .putShort((short) (troubled ? 1 : 0))
                .putInt(calls.size());
        int later = calls.size();
        for (CallLog.Entry call : calls) {
            bytes.putLong(call.sequence()).putLong(call.number()).putLong(call.signature());
            bytes.putLong(call.count()).putLong(call.detail()).putInt(call.digest());
            putText(bytes, call.label(), --later < FULLY_LABELLED_CALLS ? MAX_LABEL_BYTES : MAX_OLD_LABEL_BYTES);
        }
        putText(bytes, text);
    }

    static String getText(ByteBuffer bytes) {
        byte[] utf8 = new byte[bytes.getInt()];
        bytes.get(utf8);
        return new String(utf8, UTF_8);
    }

    static void putText(ByteBuffer bytes, String text) {
        putText(bytes, text, MAX_TEXT_BYTES);
    }

    private static void putText(ByteBuffer bytes, String text, int maxBytes) {
        byte[] utf8 = text.getBytes(UTF_8);
        int length = Math.min(utf8.length, maxBytes);
        bytes.putInt(length).put(utf8, 0, length);
    }

    static ControlMessage readFrom(ByteBuffer bytes) {
        Kind kind = Kind.values()[bytes.getInt()];
        int from = bytes.getInt();
        long finishedCalls = bytes.getLong();
        long disputedSequence = bytes.getLong();
        long envelopes = bytes.getLong();
        boolean abandoned = bytes.getShort() != 0;
        boolean troubled = bytes.getShort() != 0;
        List<CallLog.Entry> calls = new ArrayList<>();
        for (int left = bytes.getInt(); left > 0; left--) {
            calls.add(new CallLog.Entry(
                    bytes.getLong(),
                    bytes.getLong(),
                    bytes.getLong(),
                    bytes.getLong(),
                    bytes.getLong(),
                    bytes.getInt(),
                    getText(bytes)));
        }
        return new ControlMessage(
                kind, from, finishedCalls, disputedSequence, envelopes, abandoned, troubled, calls, getText(bytes));
    }
}
