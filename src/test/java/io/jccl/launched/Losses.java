package io.jccl.launched;

import io.jccl.Jccl;
import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.JcclException;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A program for {@code mpirun}: checked collectives and messages, while the ranks that its arguments name are killed at seeded times. */
public final class Losses {
    private static final int STEPS_AFTER_THE_LAST_LOSS = 40;

    private Losses() {}

    /** The arguments are a seed, and then the world ranks to kill, each once the loss before it has been survived. */
    public static void main(String[] arguments) {
        Random random = new Random(Long.parseLong(arguments[0]));
        int[] victims = Stream.of(arguments).skip(1).mapToInt(Integer::parseInt).toArray();
        Communicator team = Jccl.init();
        int worldRank = team.rank();
        for (int victim : victims) {
            long[] worldRanks = team.allGather(worldRank);
            long seed = random.nextLong();
            int delayMillis = 50 + random.nextInt(400);
            team.barrier();
            if (worldRank == victim) {
                Thread.ofPlatform().start(() -> die(delayMillis));
            }
            try (Communicator broken = team) {
                try {
                    work(broken, new Random(seed), Integer.MAX_VALUE);
                } catch (JcclException failure) {
                    int[] lost = failure.ranks();
                    System.out.println("lost "
                            + IntStream.of(lost)
                                    .mapToObj(rank -> worldRanks[rank])
                                    .toList());
                    team = broken.subset(IntStream.range(0, broken.size())
                            .filter(rank -> Arrays.binarySearch(lost, rank) < 0)
                            .toArray());
                }
            }
        }
        work(team, random, STEPS_AFTER_THE_LAST_LOSS);
        System.out.println("finished as one of " + team.size());
        team.close();
    }

    private static void die(int delayMillis) {
        try {
            Thread.sleep(delayMillis);
            new ProcessBuilder("sh", "-c", "kill -9 " + ProcessHandle.current().pid())
                    .start()
                    .waitFor();
        } catch (IOException | InterruptedException failure) {
            throw new IllegalStateException(failure);
        }
    }

    private static void work(Communicator team, Random random, int steps) {
        int ranks = team.size();
        int rank = team.rank();
        try (Arena arena = Arena.ofShared()) {
            MemorySegment in = arena.allocate((4L * ranks) << 18);
            MemorySegment out = arena.allocate(in.byteSize());
            for (int step = 0; step < steps; step++) {
                int count = 1 << random.nextInt(19);
                int root = random.nextInt(ranks);
                in.asSlice(0, 4L * ranks * count).fill((byte) (rank + 1));
                Span send = Span.of(in.asSlice(0, 4L * ranks * count), DataType.INT8);
                Span recv = Span.of(out.asSlice(0, 4L * ranks * count), DataType.INT8);
                int expected = switch (random.nextInt(6)) {
                    case 0 -> {
                        team.allReduce(send, recv, ReduceOp.SUM);
                        yield ranks * (ranks + 1) / 2;
                    }
                    case 1 -> {
                        team.allToAll(send, recv);
                        yield ranks;
                    }
                    case 2 -> {
                        team.allGather(send.slice(0, 4L * count), recv);
                        yield ranks;
                    }
                    case 3 -> {
                        recv.segment().fill((byte) (rank + 1));
                        team.broadcast(recv, root);
                        yield root + 1;
                    }
                    case 4 -> {
                        team.async().scan(send, recv, ReduceOp.MAX).await();
                        yield rank + 1;
                    }
                    default -> {
                        team.sendRecv(send, (rank + ranks - 1) % ranks, recv, (rank + 1) % ranks, 0);
                        yield (rank + 1) % ranks + 1;
                    }
                };
                if (out.get(ValueLayout.JAVA_BYTE, recv.count() - 1) != (byte) expected) {
                    throw new AssertionError("step " + step + " is wrong on rank " + rank);
                }
            }
        }
    }
}
