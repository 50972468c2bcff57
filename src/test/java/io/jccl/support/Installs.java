package io.jccl.support;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The other MPI installations that {@code native-config/install-test-mpis} makes, and the privileges that some tests need. */
public final class Installs {
    private Installs() {}

    /** Skips the test if it is not installed. */
    public static Path mpi(String name) {
        Path prefix = Mpirun.ROOT.resolve("native-config/local/mpis").resolve(name);
        assumeTrue(
                Files.isExecutable(prefix.resolve("bin/mpiexec")),
                "skipped: " + name + " is not installed; run native-config/install-test-mpis");
        return prefix;
    }

    public static void assumeNamespaces() throws IOException, InterruptedException {
        Mpirun.Outcome probe = Mpirun.ranks(1)
                .exec(List.of("sh", "-c", "unshare -n -m ip link add probe type bridge"))
                .finish();
        assumeTrue(probe.status() == 0, "skipped: no privilege to make namespaces");
    }

    /** A launch by that installation. Open MPI 5 cannot be held to loopback, so it runs where there is nothing else. */
    public static Mpirun launch(String name, int ranks) throws IOException, InterruptedException {
        Mpirun launch = Mpirun.ranks(ranks)
                .env("JCCL_MPIRUN", mpi(name).resolve("bin/mpiexec").toString());
        assumeNamespaces();
        return launch.without("OMPI_MCA_oob_tcp_if_include")
                .under("unshare", "-n", "sh", "-c", "ip link set lo up && exec \"$@\"", "sh");
    }
}
