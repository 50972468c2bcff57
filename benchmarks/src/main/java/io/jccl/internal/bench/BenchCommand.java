package io.jccl.internal.bench;

import io.jccl.Jccl;
import io.jccl.api.Communicator;
import io.jccl.api.Config;
import io.jccl.api.JcclException;
import io.jccl.api.PlanException;
import io.jccl.api.ReduceOp;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Starts and ends MPI and jccl around a benchmark. */
@Command(
        name = "bench",
        sortOptions = false,
        abbreviateSynopsis = true,
        preprocessor = OsuFlags.Rewriter.class,
        description = "Times and checks a collective, with nccl-tests' flags and columns. Defaults are in brackets.")
public final class BenchCommand implements Callable<Integer> {
    @Mixin
    private Options options = new Options();

    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Override
    public Integer call() {
        try {
            RunSettings settings = options.settings();
            return runOrEndJob(settings, settings.compare() ? MpiBindings.load() : null);
        } catch (UsageException e) {
            throw new ParameterException(spec.commandLine(), e.getMessage(), e);
        } catch (PlanException refusal) {
            try (Communicator world = Jccl.init()) {
                isPlanRefused(world, refusal);
            }
            return ExitCode.SOFTWARE;
        }
    }

    /** Collective. The first rank that has refused the plan says why. */
    private boolean isPlanRefused(Communicator world, @Nullable PlanException refusal) {
        long first = world.allReduce(refusal == null ? world.size() : world.rank(), ReduceOp.MIN);
        if (refusal != null && first == world.rank()) {
            explain(refusal, first == 0 ? "" : "rank " + first + ": ");
        }
        return first < world.size();
    }

    private int runOrEndJob(RunSettings settings, @Nullable Mpi mpi) {
        Communicator world = null;
        try {
            if (mpi != null) {
                mpi.start(settings.threadLevel());
            }
            world = join();
            boolean passed = !(options.hasPlan() && isPlanRefused(world, null));
            if (world.rank() == 0) {
                options.doubt(settings)
                        .ifPresent(hint -> spec.commandLine().getErr().println(spec.qualifiedName() + ": " + hint));
            }
            RunSettings sized = options.fit(settings, world);
            if (world.rank() == 0 && settings.link() != null && sized.link() == null) {
                spec.commandLine()
                        .getErr()
                        .println(spec.qualifiedName() + ": all ranks are on one host, so --link is unused");
            }
            for (int cycle = 0; passed && (options.cycles == 0 || cycle < options.cycles); cycle++) {
                passed = run(world, sized, mpi);
            }
            finish(world, mpi);
            return passed ? ExitCode.OK : ExitCode.SOFTWARE;
        } catch (UsageException e) {
            finish(world, mpi);
            throw e;
        } catch (RuntimeException | Error e) {
            // The failure may be on this rank alone.
            // Closing or finalizing would then deadlock with peers that wait for it.
            explain(e, world == null ? "" : "rank " + world.rank() + ": ");
            if (mpi != null) {
                mpi.abort(ExitCode.SOFTWARE);
            }
            return ExitCode.SOFTWARE;
        }
    }

    private boolean run(Communicator world, RunSettings settings, @Nullable Mpi mpi) {
        PrintWriter out = spec.commandLine().getOut();
        if (!options.wireTests().isEmpty()) {
            return new WireBenchmark(world, settings, mpi).run(options.wireTests(), out, options.reportFile);
        } else if (options.isKernels()) {
            return new KernelBenchmark(world, settings)
                    .run(Report.Environment.of(world.size(), mpi), out, options.reportFile);
        } else if (!options.growths().isEmpty()) {
            return new GrowthBenchmark(world, settings)
                    .run(options.growths(), Report.Environment.of(world.size(), mpi), out, options.reportFile);
        } else if (options.patterns().isEmpty()) {
            return new Benchmark(world, settings, mpi).run(out, options.reportFile);
        }
        return new PatternBenchmark(world, settings, mpi == null ? null : PatternBenchmark.mpiJar())
                .run(options.patterns(), Report.Environment.of(world.size(), mpi), out, options.reportFile);
    }

    private Communicator join() {
        try {
            return options.timeout == null
                    ? Jccl.init()
                    : Jccl.init(Config.defaults().with("timeout", options.timeout));
        } catch (IllegalArgumentException badSetting) {
            throw new UsageException(String.valueOf(badSetting.getMessage()));
        }
    }

    private static void finish(@Nullable Communicator world, @Nullable Mpi mpi) {
        if (world != null) {
            world.close();
        }
        if (mpi != null) {
            mpi.finish();
        }
    }

    private void explain(Throwable failure, String where) {
        PrintWriter err = spec.commandLine().getErr();
        err.print(spec.qualifiedName() + ": " + where);
        switch (failure) {
            case OutOfMemoryError _ ->
                err.println("out of memory (" + failure.getMessage()
                        + "): lower -e or -m, or raise -Xmx in JDK_JAVA_OPTIONS");
            case JcclException _, UncheckedIOException _ -> err.println(failure.getMessage());
            default -> failure.printStackTrace(err);
        }
        err.flush();
    }
}
