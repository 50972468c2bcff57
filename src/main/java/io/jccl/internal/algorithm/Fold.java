package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.Arrays;

/**
 * Brings a team down to a power of two. Its first ranks pair up; the lower of each pair hands its data to the higher
 * and waits for the result. Pairs are neighbours, so rank order holds.
 */
final class Fold {
    private Fold() {}

    /** An allreduce among a power of two of ranks, from {@code own} into the result. */
    interface Core {
        void run(Team core, Slice own);
    }

    static void around(Steps steps, Team team, Slice input, Slice result, Core body) {
        int pairs = team.size() - Integer.highestOneBit(team.size());
        boolean paired = team.position() < 2 * pairs;
        if (paired && team.position() % 2 == 0) {
            steps.send(team.ahead(1), input);
            steps.nextRound();
            steps.recv(team.ahead(1), result);
            return;
        }
        Slice own = paired ? steps.scratchLike(input) : input;
        if (paired) {
            steps.recvPrepend(team.behind(1), input, own);
            steps.nextRound();
        }
        int[] core = new int[team.size() - pairs];
        Arrays.setAll(core, i -> team.rankAt(i < pairs ? 2 * i + 1 : i + pairs));
        body.run(new Team(core, team.self()), own);
        if (paired) {
            steps.nextRound();
            steps.send(team.behind(1), result);
        }
    }

    static Cost cost(Topology topology, long bytes) {
        return Integer.bitCount(topology.ranks()) == 1
                ? Cost.NONE
                : Cost.step(topology.swapCrossings(1), (double) bytes).times(2).reducing((double) bytes);
    }
}
