package io.jccl.internal.watchdog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jccl.internal.channel.CallLog;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a rank tells its peers when something is wrong, slow or over. Control messages travel apart from the data.
 *
 * @param from the sender's rank in the communicator
 * @param finishedRuns how many collectives it has completed
 * @param disputedRun for a mismatch, the latest collective that the disagreement can be in
 * @param envelopes for a goodbye, how many point-to-point envelopes it has sent the recipient in all
 * @param abandoned for a goodbye, whether it walked out of a transfer with the recipient
 * @param troubled for a goodbye, whether it had failed or left work undone, and so has told its own program
 * @param calls its latest collectives, oldest first
 */
public record ControlMessage(
        Kind kind,
        int from,
        long finishedRuns,
        long disputedRun,
        long envelopes,
        boolean abandoned,
        boolean troubled,
        List<CallLog.Entry> calls,
        String text) {
    /** Small enough that MPI sends it without waiting for the receiver. */
    static final int MAX_BYTES = 3968;

    static final int MAX_CALLS = 32;
    private static final int MAX_TEXT_BYTES = 1800;

    /** The latest calls have room for their labels, and the others for a few letters. */
    private static final int FULLY_LABELLED_CALLS = 3;

    private static final int MAX_LABEL_BYTES = 100;
    private static final int MAX_OLD_LABEL_BYTES = 8;

    /** Why it was sent. */
    public enum Kind {
        /** It has waited a while in its last call. The text, if any, names ranks that are known to be missing. */
        WAITING,

        /** It waits for the recipient, and wants to hear if that fails or closes. */
        WATCHING,

        /** It has received {@code envelopes} bytes' worth of the recipient's eager messages. */
        CREDIT,
        MISMATCH,
        STALLED,
        FAILED,
        /** It has closed, but is still delivering buffered messages. */
        CLOSING,
        /** It has closed, and will touch nothing of the communicator again. */
        GONE,

        /** It has given up a communicator while that was being made, and takes no part in the {@link CloseTally}. */
        DISCARDED,

        /** The {@link CloseTally}, on its way up and down. */
        SUBTREE_GONE,
        ALL_GONE
    }

    /** One that carries only numbers. */
    static ControlMessage of(Kind kind, int from, long finishedRuns, long envelopes, boolean abandoned) {
        return new ControlMessage(kind, from, finishedRuns, 0, envelopes, abandoned, false, List.of(), "");
    }

    ControlMessage asTroubled() {
        return new ControlMessage(kind, from, finishedRuns, disputedRun, envelopes, abandoned, true, calls, text);
    }

    /** Whether its sender will make no more calls. */
    boolean isLastWord() {
        return kind != Kind.WAITING && kind != Kind.WATCHING;
    }

    CallLog.@Nullable Entry lastCall() {
        return calls.isEmpty() ? null : calls.getLast();
    }

    void writeTo(ByteBuffer bytes) {
        bytes.putInt(kind.ordinal())
                .putInt(from)
                .putLong(finishedRuns)
                .putLong(disputedRun)
                .putLong(envelopes);
        bytes.putShort((short) (abandoned ? 1 : 0))
                .putShort((short) (troubled ? 1 : 0))
                .putInt(calls.size());
        int later = calls.size();
        for (CallLog.Entry call : calls) {
            bytes.putLong(call.run()).putLong(call.number()).putLong(call.signature());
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
        long finishedRuns = bytes.getLong();
        long disputedRun = bytes.getLong();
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
                kind, from, finishedRuns, disputedRun, envelopes, abandoned, troubled, calls, getText(bytes));
    }
}
