package io.jccl.launched;

import io.jccl.Jccl;
import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.ReduceOp;
import io.jccl.internal.schedule.Collective;
import io.jccl.support.Case;
import io.jccl.support.Jobs;
import io.jccl.support.Memory;
import io.jccl.support.Style;
import java.util.List;
import java.util.SplittableRandom;

/** A program for {@code mpirun} on two ranks: every collective on every kind of memory, in the optimising compiler's code. */
public final class HotSweep {
    private static final List<DataType> TYPES = List.of(DataType.FLOAT32, DataType.INT64);
    private static final List<Integer> COUNTS = List.of(1, 2, 67, 900, 20_011);
    private static final List<String> HOT_METHODS = List.of(
            "Executor.advance", "Executor.send", "Executor.receive", "FloatingLoop", "IntegerLoop", "VectorLoop");

    private HotSweep() {}

    public static void main(String[] arguments) {
        try (Communicator shared = Jccl.init(Jobs.DEADLINE);
                Communicator sent = Jccl.init(Jobs.DEADLINE.with("shm", "off"))) {
            Memory.allocatePool(shared, 1 << 20);
            // Every case is checked on the way too, while the code changes under it.
            SplittableRandom random = new SplittableRandom(7);
            for (Memory memory : Memory.values()) {
                for (DataType type : TYPES) {
                    new Case(Collective.ALL_REDUCE, false, type, ReduceOp.SUM, 200, 0, 1)
                            .check(shared, memory, Style.BLOCKING, false, 17_000);
                }
            }
            while (!shared.allReduce(isOptimised(), ReduceOp.AND)) {
                sweep(shared, random, 20);
            }
            for (Communicator world : List.of(shared, sent)) {
                sweep(world, random, 10);
                Allocations.check(world);
            }
            System.out.println("passed");
        }
    }

    private static void sweep(Communicator world, SplittableRandom random, int times) {
        for (Collective collective : Collective.values()) {
            for (Memory memory : Memory.values()) {
                for (int count : COUNTS) {
                    boolean inPlace = random.nextBoolean();
                    boolean varies = collective.hasBlocks() && random.nextInt(3) == 0;
                    Style style = memory == Memory.CONFINED_ARENA
                            ? Style.GROUPED
                            : Case.pick(List.of(Style.values()), random);
                    new Case(
                                    collective,
                                    varies,
                                    Case.pick(TYPES, random),
                                    ReduceOp.SUM,
                                    count,
                                    random.nextInt(2),
                                    random.nextLong())
                            .check(world, memory, style, inPlace, inPlace ? 1 : times);
                }
            }
        }
    }

    /** A line of HotSpot's list has the compilation's number, its tier, its state and then the method. */
    private static boolean isOptimised() {
        try {
            Object list = java.lang.management.ManagementFactory.getPlatformMBeanServer()
                    .invoke(
                            new javax.management.ObjectName("com.sun.management:type=DiagnosticCommand"),
                            "compilerCodelist",
                            null,
                            null);
            List<String> optimised = list.toString()
                    .lines()
                    .filter(line -> line.matches("\\d+ 4 .* io\\.jccl.*"))
                    .toList();
            return HOT_METHODS.stream().allMatch(method -> optimised.stream().anyMatch(line -> line.contains(method)));
        } catch (javax.management.JMException notHotSpot) {
            throw new AssertionError(notHotSpot);
        }
    }
}
