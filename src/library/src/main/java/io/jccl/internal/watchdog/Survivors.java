package io.jccl.internal.watchdog;

import io.jccl.internal.connection.mesh.Address;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;

/**
 * What the ranks of a broken communicator tell each other as they make a new one. Its own messages no longer move, so this goes by control
 * messages. Each call of {@code subset} is one attempt, and ranks count those alike. Any thread may use it.
 */
public final class Survivors {
    /** One rank's argument to {@code subset}, as a hash and as text, and its address in the communicator to be. */
    public record Proposal(long hash, String text, Address address) {}

    private final PeerReports peers;
    private final Map<Long, Map<Integer, Proposal>> proposalsByAttempt = new HashMap<>();
    private final Map<Long, Map<Integer, String>> decisionsByAttempt = new HashMap<>();
    private final BitSet closed = new BitSet();
    private final BitSet excused = new BitSet();
    private long attempts;

    /** Who has committed each attempt of which this rank is a member, until this rank commits it too. */
    private final TreeMap<Long, Integer> committerByAttempt = new TreeMap<>();

    private final Set<Long> ownCommits = new HashSet<>();
    private int leftOutBy = -1;

    Survivors(PeerReports peers) {
        this.peers = peers;
        peers.goodbyes.keySet().forEach(closed::set);
    }

    synchronized void onMessage(ControlMessage message) {
        long attempt = message.attempt();
        if (message.kind() == ControlMessage.Kind.PROPOSAL) {
            String[] words = message.text().split(" ", 2);
            Address address = Address.readFrom(ByteBuffer.wrap(HexFormat.of().parseHex(words[0])));
            proposalsByAttempt
                    .computeIfAbsent(attempt, _ -> new TreeMap<>())
                    .put(message.from(), new Proposal(message.proposalHash(), words[1], address));
        } else if (message.kind() == ControlMessage.Kind.DECISION) {
            decisionsByAttempt.computeIfAbsent(attempt, _ -> new TreeMap<>()).put(message.from(), message.text());
        } else if (message.kind() != ControlMessage.Kind.COMMIT) {
            closed.set(message.from());
        } else if (message.leavesOutRecipient()) {
            leftOutBy = message.from();
        } else if (!ownCommits.contains(attempt)) {
            committerByAttempt.put(attempt, message.from());
        }
    }

    /** Begins an attempt, and returns its number. Even ranks that are left out hear of it, so that they cannot go on without knowing. */
    public long propose(Proposal own) {
        long attempt;
        synchronized (this) {
            attempt = ++attempts;
        }
        ByteBuffer address = ByteBuffer.allocate(Address.BYTES);
        own.address().writeTo(address);
        String text = HexFormat.of().formatHex(address.array()) + " " + own.text();
        tellAll(_ -> ControlMessage.proposal(peers.rank(), attempt, own.hash(), text));
        return attempt;
    }

    /** Tells the peers why this rank gives an attempt up; with an empty {@code objection}, that it does not. */
    public void decide(long attempt, String objection) {
        tellAll(_ -> ControlMessage.decision(peers.rank(), attempt, objection));
    }

    /** Tells each peer that this rank goes on, and whether without that peer. */
    public void commit(long attempt, BitSet members) {
        synchronized (this) {
            ownCommits.add(attempt);
            committerByAttempt.remove(attempt);
        }
        tellAll(peer -> ControlMessage.commit(peers.rank(), attempt, !members.get(peer)));
    }

    /** Whether a peer has found that no member of this attempt objects. */
    public synchronized boolean isCommitted(long attempt) {
        return committerByAttempt.containsKey(attempt);
    }

    /** A peer that has gone on without this rank, or in an attempt that this rank gave up; -1 if none has. */
    public synchronized int leftBehindBy() {
        Map.Entry<Long, Integer> missed = committerByAttempt.lowerEntry(attempts);
        return missed == null ? leftOutBy : missed.getValue();
    }

    private void tellAll(IntFunction<ControlMessage> messageFor) {
        for (int peer = 0; peer < peers.ranks(); peer++) {
            if (peer != peers.rank()) {
                peers.audience.tell(peer, messageFor.apply(peer));
            }
        }
    }

    public synchronized Map<Integer, Proposal> proposals(long attempt) {
        return new TreeMap<>(proposalsByAttempt.getOrDefault(attempt, Map.of()));
    }

    public synchronized Map<Integer, String> decisions(long attempt) {
        return new TreeMap<>(decisionsByAttempt.getOrDefault(attempt, Map.of()));
    }

    /** The ranks that have closed the broken communicator. */
    public synchronized BitSet closed() {
        return (BitSet) closed.clone();
    }

    /** The ranks that are known to be lost, so that nobody need wait to hear whether they agree. */
    public synchronized BitSet excused() {
        return (BitSet) excused.clone();
    }

    public synchronized void excuse(BitSet ranks) {
        excused.or(ranks);
    }
}
