package io.jccl.internal.watch;

import io.jccl.internal.channel.CallQueue;
import io.jccl.internal.channel.History;
import io.jccl.internal.link.Links;
import java.util.BitSet;
import java.util.List;
import java.util.Queue;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** What one communicator's ranks have told each other by notice. */
final class Peers {
    private final Links links;
    private final NoticeBoard board;
    private final Queue<Notice> inbox;
    private final CallQueue calls;
    private final BitSet gone = new BitSet();

    /** Each peer's latest word on its collectives, of any kind. */
    final SortedMap<Integer, Notice> latest = new TreeMap<>();

    final SortedMap<Integer, Notice> mismatches = new TreeMap<>();
    final SortedMap<Integer, Notice> goodbyes = new TreeMap<>();

    /** The first failure that a peer reported. */
    @Nullable
    Notice failure;

    Peers(Links links, NoticeBoard board, CallQueue calls) {
        this.links = links;
        this.board = board;
        this.inbox = board.openInbox(links.address(links.rank()).serial());
        this.calls = calls;
    }

    int rank() {
        return links.rank();
    }

    int ranks() {
        return links.ranks();
    }

    /** Takes in the notices that have come, and returns whether there were any. */
    boolean listen() {
        board.poll();
        boolean heard = false;
        for (Notice notice = inbox.poll(); notice != null; notice = inbox.poll()) {
            heard = true;
            latest.put(notice.from(), notice);
            switch (notice.kind()) {
                case WAITING -> {}
                case MISMATCH -> mismatches.put(notice.from(), notice);
                case STALLED, FAILED -> failure = failure == null ? notice : failure;
                case CLOSING, GONE -> {
                    goodbyes.put(notice.from(), notice);
                    gone.set(notice.from(), notice.kind() == Notice.Kind.GONE);
                }
            }
        }
        return heard;
    }

    boolean allGone() {
        return gone.cardinality() == ranks() - 1;
    }

    /** A notice with this rank's latest calls, or for a mismatch those up to the disputed one. */
    Notice compose(Notice.Kind kind, long disputedRun, long envelopes, boolean abandoned, String text) {
        List<History.Entry> entries = calls.history().upTo(disputedRun, Notice.MOST_CALLS);
        return new Notice(kind, rank(), calls.finishedRuns(), disputedRun, envelopes, abandoned, entries, text);
    }

    void tellAll(Notice.Kind kind, String text) {
        Notice notice = compose(kind, Long.MAX_VALUE, 0, false, text);
        tellAll(peer -> notice);
    }

    /** A peer that is gone needs only the goodbye, by which it frees what it holds. */
    void tellAll(IntFunction<Notice> noticeFor) {
        for (int peer = 0; peer < ranks(); peer++) {
            if (peer != rank()) {
                Notice notice = noticeFor.apply(peer);
                if (!gone.get(peer) || notice.kind() == Notice.Kind.GONE) {
                    board.send(links.address(peer), notice);
                }
            }
        }
    }

    /** The earliest collective in or before which a peer is known to disagree with this rank; 0 if there is none. */
    long disputedRun() {
        long earliest = Long.MAX_VALUE;
        for (Notice notice : latest.values()) {
            for (History.Entry theirs : notice.calls()) {
                History.Entry own = calls.history().entry(theirs.run());
                if (own != null && own.digest() != theirs.digest()) {
                    earliest = Math.min(earliest, own.run());
                }
            }
        }
        for (Notice notice : mismatches.values()) {
            earliest = Math.min(earliest, notice.disputedRun());
        }
        return earliest == Long.MAX_VALUE ? 0 : earliest;
    }

    /** The peers that have not said that they have reached this collective. */
    BitSet notHeardFrom(long run) {
        BitSet silent = new BitSet();
        silent.set(0, ranks());
        silent.clear(rank());
        for (Notice notice : latest.values()) {
            History.Entry last = notice.lastCall();
            silent.set(notice.from(), last == null || last.run() < run);
        }
        return silent;
    }
}
