package io.jccl.internal.watchdog;

import io.jccl.api.Blocks;
import io.jccl.internal.channel.Call;
import io.jccl.internal.channel.CallLog;
import io.jccl.internal.channel.CallOrigin;
import io.jccl.internal.channel.CallQueue;
import io.jccl.internal.channel.Faces;
import io.jccl.internal.channel.HeaderMismatch;
import io.jccl.internal.channel.Signature;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Opens a {@link MismatchInquiry} once a header or a peer's report shows that ranks disagree on a collective. */
final class MismatchDetector {
    private static final int MAX_COUNTS_SHOWN = 32;

    private final PeerReports peers;
    private final CallQueue calls;
    private @Nullable MismatchInquiry inquiry;

    MismatchDetector(PeerReports peers, CallQueue calls) {
        this.peers = peers;
        this.calls = calls;
    }

    void onHeader(HeaderMismatch found) {
        long theirSequence = calls.log().sequenceOf(found.theirs.stamp());
        String note = ownNote();
        Map<Integer, CallLog.Entry> readInHeaders = new HashMap<>();
        Call running = calls.current();
        Faces faces = running == null || !found.isSameKind ? null : running.faces;
        if (faces != null || (found.onlyCountDiffers && Signature.isPaired(found.theirs.what()))) {
            note = "rank " + found.peer + " sends " + found.theirs.count() + " elements to rank " + peers.rank()
                    + ", which expects " + found.expectedCount
                    + (faces == null
                            ? ""
                            : " for a field of shape " + faces.fieldShape
                                    + " (neighbours need the same grid, width and stencil, and faces of one shape)");
        } else {
            long count = Signature.isPaired(found.theirs.what()) ? 0 : found.theirs.count();
            readInHeaders.put(
                    found.peer,
                    new CallLog.Entry(theirSequence, 0, found.theirs.what(), count, found.theirs.detail(), 0, ""));
        }
        inquire(Math.min(theirSequence, calls.currentSequence()), note, readInHeaders);
    }

    /**
     * Compares the peers' reports with this rank's calls, and returns the inquiry if one is open. A rank that has not
     * reached the disputed call carries on until it has, so that it can report what it calls there, unless it {@code
     * cannotGoOn}.
     */
    @Nullable
    MismatchInquiry checkReports(boolean cannotGoOn) {
        long disputed = inquiry == null && !peers.latest.isEmpty() ? peers.disputedSequence() : 0;
        if (disputed != 0 && (calls.currentSequence() >= disputed || cannotGoOn)) {
            inquire(disputed, calls.currentSequence() == disputed ? ownNote() : "", Map.of());
        }
        return inquiry;
    }

    private void inquire(long disputedSequence, String note, Map<Integer, CallLog.Entry> readInHeaders) {
        calls.halt();
        inquiry = new MismatchInquiry(peers, disputedSequence, note, readInHeaders);
        inquiry.announce();
    }

    /** What only this rank knows of its current call: its plan's digest, or the counts of a {@code V} form. */
    private String ownNote() {
        Call running = calls.current();
        if (running != null && Signature.origin(running.compiled().signature) == CallOrigin.EXECUTE) {
            return "rank " + peers.rank() + " runs the " + running.compiled().algorithm + " with digest "
                    + Long.toHexString(running.compiled().planDigest);
        }
        Blocks blocks = running == null ? null : running.sharedBlocks();
        return blocks == null
                ? ""
                : IntStream.range(0, Math.min(blocks.ranks(), MAX_COUNTS_SHOWN))
                        .mapToObj(rank -> Long.toString(blocks.count(rank)))
                        .collect(Collectors.joining(
                                ", ",
                                "rank " + peers.rank() + " has the counts ",
                                blocks.ranks() > MAX_COUNTS_SHOWN ? ", …" : ""));
    }
}
