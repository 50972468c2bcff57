package io.jccl.internal.bench;

import io.jccl.Jccl;
import io.jccl.api.Communicator;
import io.jccl.api.ReduceOp;
import io.jccl.api.Request;
import io.jccl.api.SendMode;
import io.jccl.api.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The things of which a program may have many. Each load runs on a pair of ranks, and returns whether its results were right. */
enum Growth {
    REQUESTS(10_000, Growth::requests),
    REVERSED_RECEIVES(4_000, Growth::reversedReceives),
    UNEXPECTED_MESSAGES(4_000, Growth::unexpectedMessages),
    SYNCHRONOUS_SENDS(10_000, Growth::synchronousSends),
    COMMUNICATORS(100, Growth::communicators),
    WAITING_THREADS(20, Growth::waitingThreads),
    THREAD_RANKS(25, Growth::threadRanks),
    PADDED_STRUCTS(200_000, GrowthOfLayouts::paddedStructs),
    COLUMNS(3_000, GrowthOfLayouts::columns),
    CONCATENATED_COLUMNS(3_000, GrowthOfLayouts::concatenatedColumns),
    SCATTERED_BLOCKS(20_000, GrowthOfLayouts::scatteredBlocks);

    private static final int CALLS_IN_A_THREAD = 10;

    /** So many of the thing, on one rank. */
    interface Load {
        boolean run(Communicator pair, int count);
    }

    final int smallCount;

    @SuppressWarnings("ImmutableEnumChecker") // References to static methods.
    final Load load;

    Growth(int smallCount, Load load) {
        this.smallCount = smallCount;
        this.load = load;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Rank 1 starts only once all of rank 0's are outstanding. */
    private static boolean requests(Communicator pair, int count) {
        int[] values = numbers(count);
        Span all = Span.of(values);
        List<Request> requests = new ArrayList<>();
        inTurn(pair, 0, () -> {
            for (int i = 0; i < count; i++) {
                requests.add(pair.async().allReduce(all.slice(i, 1), ReduceOp.SUM));
            }
        });
        Request.awaitAll(requests);
        return IntStream.range(0, count).allMatch(i -> values[i] == 2 * i);
    }

    private static boolean reversedReceives(Communicator pair, int count) {
        int[] values = pair.rank() == 0 ? numbers(count) : new int[count];
        Span all = Span.of(values);
        List<Request> requests = new ArrayList<>();
        inTurn(pair, 1, () -> {
            for (int i = 0; i < count; i++) {
                if (pair.rank() == 1) {
                    requests.add(pair.async().recv(all.slice(i, 1), 0, i));
                } else {
                    pair.send(all.slice(count - 1 - i, 1), 1, count - 1 - i);
                }
            }
        });
        Request.awaitAll(requests);
        return Arrays.equals(values, numbers(count));
    }

    /** The second half, which has a tag of its own, is received first. */
    private static boolean unexpectedMessages(Communicator pair, int count) {
        int[] values = pair.rank() == 0 ? numbers(count) : new int[count];
        Span all = Span.of(values);
        inTurn(pair, 0, () -> {
            for (int i = 0; i < count; i++) {
                int index = pair.rank() == 0 ? i : (i + count / 2) % count;
                if (pair.rank() == 0) {
                    pair.send(all.slice(index, 1), 1, index < count / 2 ? 0 : 1);
                } else {
                    pair.recv(all.slice(index, 1), 0, index < count / 2 ? 0 : 1);
                }
            }
        });
        return Arrays.equals(values, numbers(count));
    }

    /** They are received last first. */
    private static boolean synchronousSends(Communicator pair, int count) {
        int[] values = pair.rank() == 0 ? numbers(count) : new int[count];
        Span all = Span.of(values);
        List<Request> requests = new ArrayList<>();
        inTurn(pair, 0, () -> {
            for (int i = 0; i < count; i++) {
                requests.add(
                        pair.rank() == 0
                                ? pair.async().send(all.slice(i, 1), 1, i, SendMode.SYNCHRONOUS)
                                : pair.async().recv(all.slice(count - 1 - i, 1), 0, count - 1 - i));
            }
        });
        Request.awaitAll(requests);
        return Arrays.equals(values, numbers(count));
    }

    private static boolean communicators(Communicator pair, int count) {
        List<Communicator> open = Stream.generate(pair::duplicate).limit(count).toList();
        boolean right = true;
        for (Communicator each : open) {
            right &= each.allReduce(1, ReduceOp.SUM) == 2;
        }
        open.forEach(Communicator::close);
        return right;
    }

    /** Each has a communicator, and the two ranks start theirs in opposite orders. */
    private static boolean waitingThreads(Communicator pair, int count) {
        List<Communicator> open = Stream.generate(pair::duplicate).limit(count).toList();
        List<CompletableFuture<Long>> sums = new ArrayList<>();
        for (Communicator own : pair.rank() == 0 ? open : open.reversed()) {
            sums.add(CompletableFuture.supplyAsync(
                    () -> LongStream.range(0, CALLS_IN_A_THREAD)
                            .map(_ -> own.allReduce(1, ReduceOp.SUM))
                            .sum(),
                    Thread.ofPlatform()::start));
        }
        long total = sums.stream().mapToLong(CompletableFuture::join).sum();
        open.forEach(Communicator::close);
        return total == 2L * CALLS_IN_A_THREAD * count;
    }

    private static boolean threadRanks(Communicator pair, int count) {
        AtomicInteger right = new AtomicInteger();
        if (pair.rank() == 0) {
            Jccl.runInThreads(count, world -> right.addAndGet(world.allReduce(1, ReduceOp.SUM) == count ? 1 : 0));
        }
        return pair.rank() != 0 || right.get() == count;
    }

    /** Rank {@code first} does its part, and then the other. */
    private static void inTurn(Communicator pair, int first, Runnable part) {
        Span nothing = Span.of(new int[0]);
        if (pair.rank() != first) {
            pair.recv(nothing, first, pair.maxTag());
        }
        part.run();
        if (pair.rank() == first) {
            pair.send(nothing, 1 - first, pair.maxTag());
        }
    }

    private static int[] numbers(int count) {
        return IntStream.range(0, count).toArray();
    }
}
