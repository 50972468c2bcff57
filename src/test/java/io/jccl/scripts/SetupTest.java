package io.jccl.scripts;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.scripts.Script.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code native-config/setup}, in a copy of the scripts, on a PATH where nothing real can be installed. */
class SetupTest {
    private static final List<String> REAL_TOOLS = List.of(
            "bash",
            "cat",
            "cp",
            "env",
            "flock",
            "ln",
            "mkdir",
            "mktemp",
            "mv",
            "paste",
            "readlink",
            "rm",
            "sed",
            "tail",
            "tar");

    private Path folder;
    private Path bin;
    private Path mpiLibraries;
    private Path mpiJar;
    private Script setup;

    @BeforeEach
    void makeABareMachine(@TempDir Path temporary) throws IOException {
        folder = Files.createDirectory(temporary.resolve("it's a \"checkout\""));
        for (String part : List.of("native-config/setup", "native-config/lib", "mpirun-scripts")) {
            copyFromCheckout(part);
        }
        bin = Files.createDirectory(folder.resolve("bin"));
        for (String tool : REAL_TOOLS) {
            Path real = Stream.of(System.getenv("PATH").split(":", -1))
                    .map(entry -> Path.of(entry, tool))
                    .filter(Files::isExecutable)
                    .findFirst()
                    .orElseThrow();
            Files.createSymbolicLink(bin.resolve(tool), real);
        }
        Script.stub(bin.resolve("id"), "echo 1000");
        Script.stub(bin.resolve("xz"), "");
        mpiLibraries = Files.createDirectory(folder.resolve("mpi lib"));
        Files.createFile(mpiLibraries.resolve("libmpi_java.so"));
        mpiJar = folder.resolve("native-config/local/mpi.jar");
        setup = new Script(folder.resolve("native-config/setup"), folder)
                .with("PATH", bin)
                .with("MPI_LIB", mpiLibraries);
    }

    @AfterEach
    void deleteLinks() throws IOException {
        Script.deleteLinks(folder);
    }

    @Test
    void usesTheSitesOwnAndThenHasNothingToDo() throws Exception {
        installTools(bin, "4.1.4");
        Path sitesJar = Files.createFile(mpiLibraries.resolve("mpi.jar"));

        assertThat(setup.run().status()).isZero();
        assertThat(mpiJar.toRealPath()).isEqualTo(sitesJar.toRealPath());
        assertThat(setup.run()).isEqualTo(new Result(0, "", ""));

        Files.delete(mpiJar);
        assertThat(setup.run().status()).isZero();
        assertThat(mpiJar).exists();
    }

    @Test
    void saysWhatItWillInstallAndUsesSudo() throws Exception {
        installTools(folder.resolve("packages"), "4.1.4");
        Files.createFile(mpiLibraries.resolve("mpi.jar"));
        Script.stub(bin.resolve("sudo"), "SUDO=yes exec \"$@\"");
        Script.stub(bin.resolve("apt-get"), "case $SUDO$* in yes*' install '*) cp packages/* bin;; esac");

        Result result = setup.run();

        assertThat(result.status()).as(result.err()).isZero();
        assertThat(result.err()).contains("will install", "maven openmpi-bin libopenmpi-dev");
    }

    @Test
    void aPlainBuildInstallsNoPackageAndNeedsNoMpi() throws Exception {
        Script.stub(bin.resolve("sudo"), "exec \"$@\"");
        Script.stub(bin.resolve("apt-get"), ": > apt-ran");
        Script build = new Script(folder.resolve("mpirun-scripts/build"), folder).with("PATH", bin);

        Result withoutMaven = build.run();
        assertThat(withoutMaven.status()).isEqualTo(1);
        assertThat(withoutMaven.err()).contains("no mvn", "native-config/setup");

        Script.stub(bin.resolve("mvn"), "echo \"mvn $*\"");
        Result withoutMpi = build.run();
        assertThat(withoutMpi.status()).as(withoutMpi.err()).isZero();
        assertThat(withoutMpi.err()).contains("Missing: Open MPI", "native-config/setup");
        assertThat(withoutMpi.out()).contains("package");
        assertThat(folder.resolve("apt-ran")).doesNotExist();
    }

    @Test
    void namesEverythingThatItCannotInstall() throws Exception {
        Result withoutApt = setup.run("--tests");
        assertThat(withoutApt.status()).isEqualTo(1);
        assertThat(withoutApt.err()).contains("Maven", "Open MPI", "ShellCheck", "no apt-get");

        Script.stub(bin.resolve("apt-get"), "");
        assertThat(setup.run().err()).contains("no sudo", "apt-get install maven openmpi-bin libopenmpi-dev");
    }

    @Test
    void compilesMpiJarOnlyFromTheMatchingSource() throws Exception {
        Path sources = Files.createDirectories(folder.resolve("openmpi/ompi/mpi/java/java"));
        Files.writeString(sources.resolve("MPI.java"), "package mpi; public class MPI {}");
        Files.writeString(folder.resolve("openmpi/VERSION"), "major=4\nminor=1\nrelease=4\n");
        new Script(bin.resolve("tar"), folder).run("-cf", "source.tar", "openmpi");

        installTools(bin, "4.1.6");
        Result mismatch = setup.run("--openmpi-source", "source.tar");
        assertThat(mismatch.status()).isEqualTo(1);
        assertThat(mismatch.err()).contains("is Open MPI 4.1.4", "is 4.1.6");
        assertThat(mpiJar).doesNotExist();

        installTools(bin, "4.1.4");
        assertThat(setup.run("--openmpi-source", "source.tar").status()).isZero();
        assertThat(mpiJar).isNotEmptyFile();
        assertThat(setup.run()).isEqualTo(new Result(0, "", ""));

        installTools(bin, "4.1.6");
        assertThat(setup.run().err()).contains("Missing: mpi.jar", "4.1.6", "--openmpi-source");
    }

    @Test
    void launcherPointsToQuickstartBeforeTheFirstBuild() throws Exception {
        Result result = new Script(folder.resolve("mpirun-scripts/jccl"), folder).run("classpath");

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).contains("not built", "quickstart");
    }

    private static void installTools(Path into, String openMpiVersion) throws IOException {
        Script.stub(into.resolve("mvn"), "");
        Script.stub(into.resolve("mpirun"), "echo 'mpirun (Open MPI) " + openMpiVersion + "'");
        Script.stub(into.resolve("ompi_info"), "echo \"path:libdir:$MPI_LIB\"");
    }

    private void copyFromCheckout(String part) throws IOException {
        try (Stream<Path> files = Files.walk(Script.CHECKOUT.resolve(part))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path copy = folder.resolve(Script.CHECKOUT.relativize(file));
                Files.createDirectories(copy.getParent());
                Files.copy(file, copy, StandardCopyOption.COPY_ATTRIBUTES);
            }
        }
    }
}
