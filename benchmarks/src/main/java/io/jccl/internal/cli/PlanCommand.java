package io.jccl.internal.cli;

import io.jccl.api.PlanException;
import io.jccl.internal.plan.PlanViews;
import io.jccl.internal.plan.ProvedPlan;
import io.jccl.internal.plan.parse.Refusal;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code jccl plan}. */
@Command(name = "plan", description = "Prove and show MSCCL++ plans and MSCCL algorithms. No MPI is needed.")
final class PlanCommand {
    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Command(description = "Prove each plan, and print one line for each: ok, invalid, deadlock, race or wrong.")
    int verify(
            @Option(
                            names = {"-j", "--jobs"},
                            paramLabel = "N",
                            description = "Files to check side by side (one for each core).")
                    @Nullable
                    Integer jobs,
            @Parameters(arity = "1..*", paramLabel = "FILE") List<String> files) {
        if (jobs != null && jobs < 1) {
            throw new ParameterException(spec.commandLine(), "--jobs cannot be " + jobs + "; give 1 or more");
        }
        boolean allPassed = true;
        int threads = Math.min(files.size(), jobs == null ? Runtime.getRuntime().availableProcessors() : jobs);
        try (ExecutorService pool = Executors.newFixedThreadPool(threads)) {
            List<CompletableFuture<Optional<String>>> faults = files.stream()
                    .map(file -> CompletableFuture.supplyAsync(() -> faultOf(file), pool))
                    .toList();
            for (int i = 0; i < files.size(); i++) {
                Optional<String> fault = faults.get(i).join();
                spec.commandLine().getOut().println(Refusal.printable(files.get(i)) + ": " + fault.orElse("ok"));
                allPassed &= fault.isEmpty();
            }
        }
        return allPassed ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    @Command(description = "Summarise a plan, with the bytes that each rank moves.")
    int show(
            @Option(names = "--dot", description = "Print its data flow as a Graphviz graph instead.") boolean dot,
            @Option(
                            names = "--bytes",
                            paramLabel = "SIZE",
                            defaultValue = "1M",
                            converter = Converters.ToBytes.class,
                            description = "The size to count bytes for (1M).")
                    long bytes,
            @Parameters(paramLabel = "FILE") Path file) {
        ProvedPlan plan = ProvedPlan.load(file);
        spec.commandLine().getOut().print(dot ? PlanViews.dot(plan) : PlanViews.summary(plan, bytes));
        spec.commandLine().getOut().flush();
        return ExitCode.OK;
    }

    /** The verdict without the file's name, which is printed as the user spelt it. */
    private static Optional<String> faultOf(String file) {
        Path path = Path.of(file);
        try {
            ProvedPlan.load(path);
            return Optional.empty();
        } catch (PlanException refused) {
            return Optional.of(String.valueOf(refused.getMessage())
                    .substring(path.toString().length() + ": ".length()));
        }
    }
}
