package io.jccl.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jccl.Jccl;
import io.jccl.api.Codec;
import io.jccl.api.Communicator;
import io.jccl.api.Config;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import io.jccl.internal.bootstrap.Bindings;
import io.jccl.internal.bootstrap.Bootstrap;
import io.jccl.internal.bootstrap.Cores;
import io.jccl.internal.connection.shm.SharedHeap;
import io.jccl.internal.reduce.Vectors;
import io.jccl.internal.settings.Setting;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.transport.Binding;
import io.jccl.internal.transport.ThreadLevel;
import io.jccl.internal.transport.ffm.FfmBinding;
import io.jccl.internal.transport.ffm.LibraryFinder;
import io.jccl.internal.transport.ffm.MpiLibrary;
import io.jccl.internal.tuning.Layout;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code jccl doctor}. Every rank examines itself; rank 0 reports its own findings, and any rank's problems. */
@Command(
        name = "doctor",
        description = "Check the JDK, MPI, shared memory, cores and heaps, and run a checked allreduce.")
final class DoctorCommand implements Callable<Integer> {
    private static final int CHECKED_COUNT = 300_001;
    private static final String PROBLEM = "problem";

    @Spec
    private CommandSpec spec = CommandSpec.create();

    private final List<String> findings = new ArrayList<>();

    @Override
    public Integer call() throws IOException {
        Settings settings = Settings.resolve(Config.defaults());
        note("JDK", Runtime.version() + " at " + System.getProperty("java.home"), null);
        note("vectors", Vectors.USABLE ? "in use" : "not in use", Vectors.obstacle());
        try (Communicator world = Jccl.init()) {
            examineMpi(settings);
            examineHost(world, settings);
            examineHeaps(world);
            boolean right = world.allReduce(allReduceIsRight(world), ReduceOp.AND);
            note(
                    "allreduce",
                    (right ? "right" : "WRONG") + " on " + world.size() + " ranks",
                    right ? null : "try JCCL_SHM=off and JCCL_BINDING=ffm to find the faulty path");
            report(world);
            world.barrier();
            return right ? ExitCode.OK : ExitCode.SOFTWARE;
        }
    }

    private void examineMpi(Settings settings) {
        LibraryFinder finder = new LibraryFinder(settings.text(Setting.LIBRARY));
        MpiLibrary library = finder.load();
        Binding binding = Bindings.find(settings);
        String mpiJarObstacle = Bindings.obstacleToMpiJar(finder);
        note("MPI library", library.version() + " at " + library.location() + ", " + library.abi() + " ABI", null);
        ThreadLevel level = binding.isStarted() ? binding.threadLevel() : ThreadLevel.MULTIPLE;
        note(
                "thread level",
                "THREAD_" + level,
                level == ThreadLevel.MULTIPLE || !settings.isDefault(Setting.THREADS)
                        ? null
                        : "threads take turns in MPI; build it with THREAD_MULTIPLE support");
        Ucx.threadMode()
                .ifPresent(mode -> note(
                        "UCX",
                        "built " + (Ucx.hasThreads(mode) ? "with" : "without") + " threads",
                        Ucx.hasThreads(mode) || level != ThreadLevel.MULTIPLE
                                ? null
                                : "Open MPI will not use it at THREAD_MULTIPLE; set threads=serialized"));
        note(
                "mpi.jar",
                mpiJarObstacle == null ? "usable" : "not usable, as " + mpiJarObstacle + "; only MpiJar.wrap needs it",
                null);
        note(
                "binding",
                binding instanceof FfmBinding || settings.text(Setting.BINDING).equals("ffm") ? "ffm" : "mpijar",
                null);
    }

    private void examineHost(Communicator world, Settings settings) {
        Layout layout = Bootstrap.layoutOf(world);
        boolean fellBack = settings.isOn(Setting.SHM) && !layout.sharesMemory();
        note(
                "/dev/shm",
                (SharedHeap.freeBytes() >> 20) + " MiB free, memory channels " + (layout.sharesMemory() ? "on" : "off"),
                fellBack ? "a host cannot share memory; the warning above has the cause and the cure" : null);
        Cores cores = Cores.ofThisProcess();
        note(
                "cores",
                "rank " + world.rank() + " is bound to cores " + cores.allowed() + "; " + world.size() + " ranks on "
                        + layout.topology().hosts() + " host(s)",
                layout.ranksPerCore() > 1
                        ? "ranks outnumber cores, so each waits for the others to be scheduled; start fewer, or check --bind-to and the container's CPU quota"
                        : null);
    }

    private void examineHeaps(Communicator world) throws IOException {
        HeapLimits.Rank own = HeapLimits.Rank.ofThisProcess();
        HeapLimits.Demand demand = HeapLimits.tightest(
                own, world.values(Codec.json(HeapLimits.Rank.class)).allGather(own));
        note("heaps", demand.finding(), demand.problemAndCure());
    }

    private static boolean allReduceIsRight(Communicator world) {
        int[] data =
                IntStream.range(0, CHECKED_COUNT).map(i -> i + world.rank()).toArray();
        world.allReduce(Span.of(data), ReduceOp.SUM);
        int sumOfRanks = IntStream.range(0, world.size()).sum();
        return IntStream.range(0, CHECKED_COUNT).allMatch(i -> data[i] == i * world.size() + sumOfRanks);
    }

    private void note(String subject, String finding, @Nullable String problemAndCure) {
        findings.add(String.format(Locale.ROOT, "%-8s %-13s %s", "ok", subject, finding));
        if (problemAndCure != null) {
            findings.add(PROBLEM + findings.removeLast().substring(PROBLEM.length()) + ": " + problemAndCure);
        }
    }

    private void report(Communicator world) {
        byte[][] all = world.gatherBytes(String.join("\n", findings).getBytes(UTF_8), 0);
        PrintWriter out = spec.commandLine().getOut();
        Set<String> saidProblems = new HashSet<>();
        for (int rank = 0; all != null && rank < all.length; rank++) {
            for (String line : new String(all[rank], UTF_8).lines().toList()) {
                boolean newProblem =
                        line.startsWith(PROBLEM) && saidProblems.add(line.substring(line.lastIndexOf(": ")));
                if (rank == 0 || newProblem) {
                    out.println(rank == 0 ? line : line + " (on rank " + rank + ")");
                }
            }
        }
        out.flush();
    }
}
