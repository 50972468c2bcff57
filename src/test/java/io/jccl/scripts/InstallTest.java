package io.jccl.scripts;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.scripts.Script.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code mvn install} makes of a copy of the sources that was never set up, tried outside the checkout. */
@Tag("slow")
class InstallTest {
    private static final String VERSION = System.getProperty("project.version");
    private static final Path ENV = Path.of("/usr/bin/env");
    private static final Path HELLO = Script.CHECKOUT.resolve("docs/examples/Hello.java");
    private static final String[] GREETINGS = {"rank 0 has 0.5 and 5.0", "rank 1 has 0.5 and 5.0"};

    private static final String CONSUMER_POM = """
            <project>
              <modelVersion>4.0.0</modelVersion>
              <groupId>example</groupId>
              <artifactId>consumer</artifactId>
              <version>1</version>
              <dependencies>
                <dependency>
                  <groupId>io.jccl</groupId>
                  <artifactId>jccl</artifactId>
                  <version>VERSION</version>
                </dependency>
              </dependencies>
            </project>
            """;

    @TempDir
    static Path folder;

    private static Path repository;
    private static Path unpacked;

    @BeforeAll
    static void installAndUnpack() throws Exception {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        // The user's repository serves the plugins through links, and never sees this jccl.
        Path cache = Path.of(System.getProperty("localRepository"));
        repository = folder.resolve("repository");
        linkAllBut("io", cache, repository);
        linkAllBut("jccl", cache.resolve("io"), repository.resolve("io"));

        Path clone = Files.createDirectory(folder.resolve("clone"));
        String sources = folder.resolve("sources.tar").toString();
        List<String> pack =
                new ArrayList<>(List.of("tar", "-cf", sources, "--exclude=target", "-C", Script.CHECKOUT.toString()));
        pack.addAll(List.of("pom.xml", ".mvn", "src", "benchmarks", "docs", "mpirun-scripts", "native-config/lib"));
        succeed(folder, pack.toArray(String[]::new));
        succeed(clone, "tar", "-xf", sources);
        maven(clone, "install", "-Dmaven.test.skip");

        Path home = Files.createDirectory(folder.resolve("it's my home"));
        succeed(home, "tar", "-xpf", clone + "/target/jccl-" + VERSION + "-bin.tar.gz");
        Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwxr-xr-x"));
        unpacked = home.resolve("jccl-" + VERSION);
    }

    @AfterAll
    static void deleteLinks() throws IOException {
        Script.deleteLinks(folder);
    }

    /** The copy lies elsewhere, was built later, and has no mpi.jar. */
    @Test
    void theJarsAreTheSameWhereverTheyAreBuilt() {
        for (String jar : List.of(
                "jccl.jar",
                "jccl-mpi.jar",
                "jccl-mpj.jar",
                "jccl-tools.jar",
                "lib/jccl-plans.jar",
                "lib/jccl-mpi-core.jar")) {
            assertThat(unpacked.resolve("jars").resolve(jar))
                    .hasSameBinaryContentAs(Script.CHECKOUT.resolve("target").resolve(jar));
        }
    }

    @Test
    void installsSourcesAndJavadocOfTheApiOnly() throws Exception {
        String stem = repository + "/io/jccl/jccl/" + VERSION + "/jccl-" + VERSION;
        String jar = System.getProperty("java.home") + "/bin/jar";

        assertThat(succeed(folder, jar, "-tf", stem + "-sources.jar")).contains("io/jccl/Jccl.java");
        assertThat(succeed(folder, jar, "-tf", stem + "-javadoc.jar"))
                .contains("io/jccl/Jccl.html", "io/jccl/api/Communicator.html", "io/jccl/array/Ghosts.html")
                .doesNotContain("internal");
        assertThat(succeed(folder, jar, "-tf", stem + ".jar")).contains("io/jccl/MpiJar.class");
        try (Stream<Path> files = Files.walk(repository.resolve("io/jccl"))) {
            assertThat(files.filter(file -> file.toString().endsWith(".pom")))
                    .isNotEmpty()
                    .allSatisfy(pom -> assertThat(pom).content().doesNotContain("systemPath"));
        }
    }

    @Test
    void aProjectWithOneDependencyRunsUnderPlainMpirun() throws Exception {
        Path project = Files.createDirectory(folder.resolve("consumer"));
        Files.writeString(project.resolve("pom.xml"), CONSUMER_POM.replace("VERSION", VERSION));
        String plugin = "org.apache.maven.plugins:maven-dependency-plugin:" + System.getProperty("dependency.plugin");
        maven(project, plugin + ":build-classpath", "-Dmdep.outputFile=classpath");
        String classPath = Files.readString(project.resolve("classpath"));
        assertThat(classPath.split(":", -1))
                .allMatch(jar -> jar.matches(".*/(jccl|slf4j-api|jackson)-[^/]*"))
                .noneMatch(jar -> jar.contains("jccl-mpi"));

        int compiled = ToolProvider.findFirst("javac")
                .orElseThrow()
                .run(System.out, System.err, "-cp", classPath, "-d", project.toString(), HELLO.toString());
        assertThat(compiled).isZero();
        String java = System.getProperty("java.home") + "/bin/java";
        Result result = new Script(ENV, project)
                .with("OMPI_ALLOW_RUN_AS_ROOT", 1)
                .with("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", 1)
                .run("mpirun", "--oversubscribe", "-np", "2", java, "-cp", classPath + ":.", "Hello");

        assertThat(result.status()).as(result.err()).isZero();
        assertThat(result.out()).contains(GREETINGS);
    }

    @ParameterizedTest
    @CsvSource({"mpi, MpiSolver, checksum", "mpj, MpjWordCount, counts {1=1}"})
    void aProgramForAPackageMpiRunsWithOneDependencyAndFromTheTarball(String dialect, String example, String result)
            throws Exception {
        Path project = Files.createDirectory(folder.resolve(dialect + " consumer"));
        Files.writeString(
                project.resolve("pom.xml"),
                CONSUMER_POM
                        .replace("VERSION", VERSION)
                        .replace("<artifactId>jccl<", "<artifactId>jccl-" + dialect + "<"));
        maven(
                project,
                "org.apache.maven.plugins:maven-dependency-plugin:" + System.getProperty("dependency.plugin")
                        + ":build-classpath",
                "-Dmdep.outputFile=classpath");
        String source = unpacked + "/docs/examples/" + example + ".java";
        assertThat(succeed(
                        project,
                        System.getProperty("java.home") + "/bin/java",
                        "-cp",
                        Files.readString(project.resolve("classpath")),
                        source,
                        "1"))
                .contains(result);
        assertThat(asOrdinaryUser("bin/jccl", "run-" + dialect, source, "1")).contains(result);
    }

    @Test
    void theTarballWorksForAnotherUserInAnAwkwardPath() throws Exception {
        assertThat(asOrdinaryUser("bin/jccl", "run", "docs/examples/Hello.java"))
                .contains(GREETINGS);
        assertThat(asOrdinaryUser("bin/jccl", "help", "bench")).contains("--compare");
        assertThat(asOrdinaryUser("bin/on-hosts", "--help")).contains("--link");
        assertThat(unpacked.resolve("libexec/switch.c")).exists();
        assertThat(asOrdinaryUser("bin/jccl", "--version")).isEqualTo("jccl " + VERSION + "\n");
        try (Stream<Path> files = Files.walk(unpacked)) {
            assertThat(files).noneMatch(file -> file.endsWith("mpi.jar"));
        }
    }

    @Test
    void theTarballUsesTheMpiJarOfItsLauncher() throws Exception {
        Path site = Files.createDirectory(folder.resolve("site mpi"));
        Path launcher = Script.stub(site.resolve("mpirun"), "echo 'mpirun (Open MPI) 4.1.9'");
        Script.stub(site.resolve("ompi_info"), "echo \"path:libdir:${0%/*}\"");
        Script jccl = new Script(unpacked.resolve("bin/jccl"), folder).with("JCCL_MPIRUN", launcher);
        Files.createFile(site.resolve("libmpi_java.so"));
        assertThat(jccl.run("classpath").out()).contains("jccl.jar").doesNotContain("mpi.jar", "picocli", "jfree");

        Path mpiJar = Files.createFile(site.resolve("mpi.jar"));
        assertThat(jccl.run("classpath").out()).contains(mpiJar.toString());
    }

    @Test
    void aMissingMpirunGetsOneSentence() throws Exception {
        Path tools = Files.createDirectory(folder.resolve("no mpi"));
        for (String tool : List.of("bash", "readlink", "tr")) {
            Files.createSymbolicLink(tools.resolve(tool), Path.of("/bin", tool));
        }

        Result result = new Script(unpacked.resolve("bin/jccl"), folder)
                .with("PATH", tools)
                .run("run", "App.java");

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err().lines()).singleElement().asString().contains("no mpirun on PATH");
    }

    private static String asOrdinaryUser(String... words) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("-C", unpacked.toString()));
        if (System.getProperty("user.name").equals("root")) {
            command.addAll(List.of("HOME=/nonexistent", "TMPDIR=/tmp"));
            command.addAll(List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
        }
        command.addAll(List.of(words));
        return succeed(folder, command.toArray(String[]::new));
    }

    private static void maven(Path project, String... goals) throws IOException, InterruptedException {
        String mvn = System.getProperty("maven.home") + "/bin/mvn";
        Stream<String> start = Stream.of(mvn, "--batch-mode", "--quiet", "-Dmaven.repo.local=" + repository);
        succeed(project, Stream.concat(start, Stream.of(goals)).toArray(String[]::new));
    }

    private static String succeed(Path where, String... command) throws IOException, InterruptedException {
        Result result = new Script(ENV, where).run(command);
        assertThat(result.status()).as("%s%s", result.out(), result.err()).isZero();
        return result.out();
    }

    private static void linkAllBut(String name, Path from, Path to) throws IOException {
        Files.createDirectories(to);
        try (Stream<Path> entries = Files.list(from)) {
            for (Path entry : entries.filter(path -> !path.endsWith(name)).toList()) {
                Files.createSymbolicLink(to.resolve(entry.getFileName()), entry);
            }
        }
    }
}
