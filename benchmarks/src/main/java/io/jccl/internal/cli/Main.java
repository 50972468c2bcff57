package io.jccl.internal.cli;

import io.jccl.Jccl;
import io.jccl.api.JcclException;
import io.jccl.internal.bench.BenchCommand;
import java.io.PrintWriter;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The part of the {@code jccl} command that is written in Java. Exit status: 0 fine, 1 failed, 2 wrong usage. */
@Command(
        name = "jccl",
        versionProvider = Main.Version.class,
        subcommands = {
            BenchCommand.class,
            PlanCommand.class,
            ExplainCommand.class,
            TuneCommand.class,
            DoctorCommand.class
        })
public final class Main {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Print the version.")
    boolean version;

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"jccl " + Jccl.class.getPackage().getImplementationVersion()};
        }
    }

    private Main() {}

    public static void main(String[] args) {
        System.exit(commandLine(System.getenv()).execute(args));
    }

    /** The command, for a process with this environment. */
    public static CommandLine commandLine(Map<String, String> environment) {
        CommandLine command = new CommandLine(new Main())
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler((failure, failed, _) -> {
                    if (!(failure instanceof JcclException || failure instanceof IllegalArgumentException)) {
                        throw failure;
                    }
                    failed.getErr().println(failed.getCommandSpec().qualifiedName() + ": " + failure.getMessage());
                    return failure instanceof JcclException ? ExitCode.SOFTWARE : ExitCode.USAGE;
                });
        if (isRankZeroOrAlone(environment)) {
            return command.setParameterExceptionHandler((mistake, _) -> explain(mistake));
        }
        // Only rank 0 reports wrong usage. The others exit with success,
        // or the launcher might kill rank 0 before it has printed.
        return command.setParameterExceptionHandler((_, _) -> ExitCode.OK)
                .setExecutionStrategy(
                        parsed -> parsed.asCommandLineList().stream().anyMatch(CommandLine::isUsageHelpRequested)
                                ? ExitCode.OK
                                : new CommandLine.RunLast().execute(parsed));
    }

    /** Usage is checked before MPI starts, so only the launcher's variables can tell. */
    private static boolean isRankZeroOrAlone(Map<String, String> environment) {
        return Stream.of("OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "PMI_ID")
                .allMatch(name -> environment.getOrDefault(name, "0").equals("0"));
    }

    private static int explain(ParameterException mistake) {
        String name = mistake.getCommandLine().getCommandSpec().qualifiedName();
        PrintWriter err = mistake.getCommandLine().getErr();
        err.println(name + ": " + mistake.getMessage());
        UnmatchedArgumentException.printSuggestions(mistake, err);
        err.println("Try '" + name + " --help'.");
        err.flush();
        return ExitCode.USAGE;
    }
}
