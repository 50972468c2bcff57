package io.jccl.internal.bench;

import io.jccl.Jccl;
import io.jccl.api.Communicator;
import io.jccl.api.Config;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import picocli.CommandLine;

/** Runs the benchmark in threads, as briefly as it can be run. */
final class Runs {
    record Output(String text, boolean passed) {
        List<List<String>> rows() {
            return text.lines()
                    .filter(line -> !line.startsWith("#"))
                    .map(line -> List.of(line.strip().split(" +")))
                    .toList();
        }

        List<String> column(int index) {
            return rows().stream().map(row -> row.get(index)).toList();
        }
    }

    private Runs() {}

    static Options parse(String arguments) {
        return CommandLine.populateCommand(new Options(), arguments.split(" +"));
    }

    static Output briefly(int ranks, String arguments) {
        return briefly(ranks, arguments, _ -> null);
    }

    static Output briefly(int ranks, String arguments, Function<Communicator, Mpi> mpi) {
        return run(ranks, arguments + " -n 2 -w 1 --batches 2", mpi);
    }

    static Output run(int ranks, String arguments, Function<Communicator, Mpi> mpi) {
        Options options = parse(arguments);
        StringWriter text = new StringWriter();
        AtomicBoolean passed = new AtomicBoolean(true);
        Jccl.runInThreads(ranks, Config.defaults().with("timeout", "60s"), world -> {
            if (!new Benchmark(world, options.settings(), mpi.apply(world))
                    .run(new PrintWriter(text), options.reportFile)) {
                passed.set(false);
            }
        });
        return new Output(text.toString(), passed.get());
    }
}
