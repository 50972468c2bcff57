package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.ArrayList;
import java.util.List;

/**
 * For short blocks: one message goes from each host to each other, where a direct exchange sends m². The other hosts
 * are shared round-robin among a host's ranks, which act as gateways. The gateway for distance d collects and sends the
 * blocks for the host d ahead, and receives and hands out those from the host d behind.
 *
 * <p>2 steps within a host, and 1 step of ⌈(h − 1) / m⌉ messages from each rank between hosts.
 */
final class HierarchicalAllToAll implements Algorithm {
    @Override
    public String name() {
        return "hierarchical";
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        Gateway own = new Gateway(topology, topology.host(role.rank(), 0), steps);
        own.handOut(own.cross(own.collect()));
    }

    /** One rank's work as a gateway. In a message between hosts, blocks are ordered by sender and then by receiver. */
    private record Gateway(Topology topology, Team host, Steps steps) {
        /**
         * Exchanges within the host. Returns each local rank's blocks for this rank, and for the hosts that this rank
         * serves.
         */
        Slice[] collect() {
            Slice[] outgoing = new Slice[host.size()];
            for (int place = 0; place < host.size(); place++) {
                List<Integer> receivers = ranksServed(place, 1);
                receivers.addFirst(host.rankAt(place));
                Line line = Line.reserve(steps, receivers.size());
                line.pack(steps, receivers::get);
                outgoing[place] = line.whole();
            }
            steps.nextRound();
            Slice[] collected = outgoing.clone();
            for (int ahead = 1; ahead < host.size(); ahead++) {
                int place = (host.position() + ahead) % host.size();
                collected[place] = reserve(outgoing[host.position()].width());
                steps.send(host.rankAt(place), outgoing[place]);
                steps.recv(host.rankAt(place), collected[place]);
            }
            steps.nextRound();
            return collected;
        }

        /** Exchanges with the hosts that this rank serves, and returns the blocks from each. */
        List<Slice> cross(Slice[] collected) {
            List<Integer> distances = distancesServed(host.position());
            List<Slice> outgoing = new ArrayList<>();
            int first = 1;
            for (int distance : distances) {
                int receivers = topology.ranksOn(home(), distance);
                outgoing.add(reserve(host.size() * receivers));
                for (int place = 0; place < host.size(); place++) {
                    steps.copy(
                            collected[place].part(first, receivers),
                            outgoing.getLast().share(place, host.size()));
                }
                first += receivers;
            }
            steps.nextRound();
            List<Slice> arrived = new ArrayList<>();
            for (int distance : distances) {
                steps.send(topology.rankOn(home(), distance, distance - 1), outgoing.get(arrived.size()));
                arrived.add(reserve(topology.ranksOn(home(), -distance) * host.size()));
                steps.recv(topology.rankOn(home(), -distance, distance - 1), arrived.getLast());
            }
            for (int place = 0; place < host.size(); place++) {
                steps.copy(collected[place].part(0, 1), Slice.output(host.rankAt(place)));
            }
            steps.nextRound();
            return arrived;
        }

        void handOut(List<Slice> arrived) {
            int senders = ranksServed(host.position(), -1).size();
            Line[] outgoing = new Line[host.size()];
            for (int place = 0; place < host.size(); place++) {
                outgoing[place] = Line.reserve(steps, senders);
                int filled = 0;
                for (Slice ofHost : arrived) {
                    for (int block = place; block < ofHost.width(); block += host.size()) {
                        steps.copy(ofHost.part(block, 1), outgoing[place].part(filled++, 1));
                    }
                }
            }
            steps.nextRound();
            Line[] incoming = outgoing.clone();
            for (int ahead = 1; ahead < host.size(); ahead++) {
                int place = (host.position() + ahead) % host.size();
                incoming[place] = Line.reserve(steps, ranksServed(place, -1).size());
                if (senders > 0) {
                    steps.send(host.rankAt(place), outgoing[place].whole());
                }
                if (incoming[place].whole().width() > 0) {
                    steps.recv(host.rankAt(place), incoming[place].whole());
                }
            }
            steps.nextRound();
            for (int place = 0; place < host.size(); place++) {
                incoming[place].unpack(steps, ranksServed(place, -1)::get);
            }
        }

        private List<Integer> distancesServed(int place) {
            List<Integer> distances = new ArrayList<>();
            for (int distance = place + 1; distance < topology.hosts(); distance += host.size()) {
                distances.add(distance);
            }
            return distances;
        }

        /** The ranks of the hosts that the rank at this place serves: those ahead, or for a sign of -1 those behind. */
        private List<Integer> ranksServed(int place, int sign) {
            List<Integer> ranks = new ArrayList<>();
            for (int distance : distancesServed(place)) {
                for (int member = 0; member < topology.ranksOn(home(), sign * distance); member++) {
                    ranks.add(topology.rankOn(home(), sign * distance, member));
                }
            }
            return ranks;
        }

        private int home() {
            return topology.hostOf(host.self());
        }

        private Slice reserve(int blocks) {
            return Slice.packed(steps.reserve(blocks), blocks);
        }
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        int members = topology.maxPerHost();
        double ofGateway = (double) bytes * gatewayBlocks(topology);
        return Cost.exchange(members - 1, 0, (double) bytes + ofGateway / members)
                .times(2)
                .plus(Cost.exchange(topology.hosts() - 1, topology.hosts() - 1, (double) bytes * members * members))
                .packing(2 * (ofGateway + (double) bytes * topology.ranks()));
    }

    @Override
    public int footprint(Topology topology) {
        return 2 * topology.ranks() + 4 * gatewayBlocks(topology);
    }

    @Override
    public boolean packs() {
        return true;
    }

    /** The most blocks that one rank sends to other hosts. */
    private static int gatewayBlocks(Topology topology) {
        int members = topology.maxPerHost();
        return Math.ceilDiv(topology.hosts() - 1, members) * members * members;
    }
}
