package io.jccl.launched;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.support.Mpirun;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The library on the module path, and on a class path that lacks something. */
@Tag("slow")
class ModuleTest {
    private static final String LIBRARY = "target/jccl.jar:target/lib";
    private static final String PROGRAM = """
            package app;
            import io.jccl.api.*;
            public class Main {
                public static void main(String[] args) {
                    try (Communicator world = io.jccl.Jccl.init()) {
                        float[] data = new float[5000];
                        java.util.Arrays.fill(data, 1.5f);
                        world.allReduce(Span.of(data), ReduceOp.SUM);
                        System.out.println("sum " + data[4999] + " in " + Span.class.getModule().getName());
                    }
                }
            }
            """;

    @TempDir
    Path folder;

    private static void tool(String name, String... arguments) {
        assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
                .isZero();
    }

    @Test
    void exportsOnlyTheApi() {
        ModuleDescriptor module = ModuleFinder.of(Path.of("target/jccl.jar"))
                .find("io.jccl")
                .orElseThrow()
                .descriptor();
        assertThat(module.exports().stream().map(Object::toString))
                .containsExactlyInAnyOrder("io.jccl", "io.jccl.api", "io.jccl.array");
    }

    @Test
    void aModuleRunsUnderTheLauncherInALinkedImageAndWithoutSlf4j() throws Exception {
        Path descriptor = Files.writeString(folder.resolve("module-info.java"), "module app { requires io.jccl; }");
        Path main = Files.writeString(folder.resolve("Main.java"), PROGRAM);
        String app = folder.resolve("app").toString();
        // Without -cp, javac would lint this JVM's class path.
        tool(
                "javac",
                "-Werror",
                "-Xlint:all",
                "-cp",
                folder.toString(),
                "-p",
                LIBRARY,
                "-d",
                app,
                descriptor.toString(),
                main.toString());
        Mpirun.Outcome outcome = Mpirun.ranks(2)
                .jccl("run", "-XX:TieredStopAtLevel=1", "-p", app, "-m", "app/app.Main")
                .assertSucceeded();
        assertThat(outcome.lines("sum 3.0 in io.jccl")).hasSize(2);
        assertThat(outcome.output()).doesNotContain("restricted");

        tool("jlink", "-p", LIBRARY + ":" + app, "--add-modules", "app", "--output", folder + "/image");
        assertThat(Mpirun.ranks(1)
                        .exec(List.of(folder + "/image/bin/java", "-m", "app/app.Main"))
                        .finish()
                        .assertSucceeded()
                        .output())
                .contains("sum 1.5 in io.jccl");
        assertThat(Mpirun.ranks(1)
                        .exec(List.of(
                                folder + "/image/bin/java",
                                "--limit-modules=java.base",
                                "-cp",
                                "target/jccl.jar:" + app,
                                "app.Main"))
                        .finish()
                        .assertSucceeded()
                        .output())
                .contains("sum 1.5 in null", "slf4j-api is not on the class path");
    }
}
