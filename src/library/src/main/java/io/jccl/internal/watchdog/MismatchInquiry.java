package io.jccl.internal.watchdog;

import io.jccl.internal.channel.CallLog;
import io.jccl.internal.concurrent.Durations;
import io.jccl.internal.operation.Failure;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Once ranks are known to disagree, gathers what each of them called, so that every rank's error can list them all. */
final class MismatchInquiry {

    private static final int MAX_NOTES = 4;

    private final PeerReports peers;
    private final long disputedSequence;
    private final long startNanos = System.nanoTime();
    private final ControlMessage ownReport;
    private final Map<Integer, CallLog.Entry> readInHeaders;

    /** {@code note} is what only this rank knows, such as the counts of a {@code V} form. */
    MismatchInquiry(PeerReports peers, long disputedSequence, String note, Map<Integer, CallLog.Entry> readInHeaders) {
        this.peers = peers;
        this.disputedSequence = disputedSequence;
        this.readInHeaders = readInHeaders;
        ControlMessage plain = peers.compose(ControlMessage.Kind.MISMATCH, disputedSequence, 0, false, note);
        this.ownReport = peers.audience.sparse
                ? peers.compose(ControlMessage.Kind.MISMATCH, disputedSequence, 0, false, evidence(plain))
                : plain;
    }

    /** Tells the peers what this rank called. Each replies with its own call. */
    void announce() {
        peers.tellAll(ControlMessage.Kind.MISMATCH, _ -> ownReport);
    }

    boolean isOver(long nowNanos) {
        BitSet silent = (BitSet) peers.audience.neighbours.clone();
        peers.mismatches.keySet().forEach(silent::clear);
        peers.goodbyes.keySet().forEach(silent::clear);
        return silent.isEmpty() || nowNanos - startNanos > Durations.MISMATCH_REPLY_NANOS;
    }

    Failure verdict() {
        List<String> notes = reports(ownReport)
                .filter(message -> message.kind() == ControlMessage.Kind.MISMATCH
                        && !message.text().isEmpty())
                .map(ControlMessage::text)
                .distinct()
                .limit(MAX_NOTES)
                .toList();
        return new Failure(Failure.Kind.MISMATCH, describe(disputedCalls(ownReport), notes), null);
    }

    /**
     * The text that shows the mismatch. It is forwarded, because a rank far from the fault hears only from ranks that
     * agree with it.
     */
    private String evidence(ControlMessage own) {
        for (ControlMessage heard : peers.mismatches.values()) {
            if (!heard.text().isEmpty()) {
                return heard.text();
            }
        }
        SortedMap<Integer, CallLog.Entry> calls = disputedCalls(own);
        SortedMap<Integer, String> said = new TreeMap<>();
        calls.forEach((rank, call) -> said.put(rank, called(call)));
        return differ(calls) ? Ranks.group(said) + (own.text().isEmpty() ? "" : "; " + own.text()) : own.text();
    }

    private Stream<ControlMessage> reports(ControlMessage own) {
        return Stream.of(List.of(own), peers.latest.values(), peers.mismatches.values())
                .flatMap(Collection::stream);
    }

    /** Each rank's call, in the first collective in which the calls are known to differ. */
    private SortedMap<Integer, CallLog.Entry> disputedCalls(ControlMessage own) {
        NavigableMap<Long, SortedMap<Integer, CallLog.Entry>> callsBySequence = new TreeMap<>();
        BiConsumer<Integer, CallLog.Entry> add = (rank, call) -> callsBySequence
                .computeIfAbsent(call.sequence(), _ -> new TreeMap<>())
                .put(rank, call);
        readInHeaders.forEach(add);
        reports(own).forEach(message -> message.calls().forEach(call -> add.accept(message.from(), call)));
        return callsBySequence.headMap(disputedSequence, true).values().stream()
                .filter(MismatchInquiry::differ)
                .findFirst()
                .orElse(callsBySequence.getOrDefault(disputedSequence, new TreeMap<>()));
    }

    private String called(CallLog.Entry call) {
        return "called " + call.describe(peers.ranks());
    }

    private String describe(SortedMap<Integer, CallLog.Entry> calls, List<String> notes) {
        SortedMap<Integer, String> said = new TreeMap<>();
        for (int rank = 0; rank < peers.ranks(); rank++) {
            CallLog.Entry call = calls.get(rank);
            if (call != null || peers.audience.neighbours.get(rank)) {
                said.put(rank, call == null ? "not heard from" : called(call));
            }
        }
        long number =
                calls.values().stream().mapToLong(CallLog.Entry::number).max().orElse(disputedSequence);
        boolean located = differ(calls) || !notes.isEmpty();
        return "ranks disagree on collective " + number + (located ? "" : " or an earlier one") + ": "
                + Ranks.group(said)
                + notes.stream().map(note -> "; " + note).collect(Collectors.joining())
                + ". Every rank must make the same collective calls in the same order";
    }

    private static boolean differ(SortedMap<Integer, CallLog.Entry> calls) {
        return calls.values().stream()
                .anyMatch(call -> !call.isSameCall(calls.firstEntry().getValue()));
    }
}
