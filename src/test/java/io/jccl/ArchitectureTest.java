package io.jccl;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** A package may use only those after it. */
    private static final List<String> LAYERS = List.of(
            "cli",
            "bench",
            "job",
            "comm",
            "enqueue",
            "plan",
            "choice",
            "engine",
            "watch",
            "message",
            "channel",
            "trace",
            "proxy",
            "link",
            "transport",
            "algorithm",
            "schedule",
            "reduce",
            "memory",
            "settings",
            "log");

    private static final JavaClasses LIBRARY = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.jccl");

    private static String[] internal(List<String> layers) {
        return layers.stream().map(layer -> "io.jccl.internal." + layer + "..").toArray(String[]::new);
    }

    @Test
    void dependenciesRunOneWay() {
        noClasses()
                .that()
                .resideInAPackage("io.jccl.internal..")
                .should()
                .resideOutsideOfPackages(internal(LAYERS))
                .check(LIBRARY);
        for (int i = 1; i < LAYERS.size(); i++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(internal(LAYERS.subList(i, i + 1)))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(internal(LAYERS.subList(0, i)))
                    .check(LIBRARY);
        }
    }

    @Test
    void algorithmsKnowNoBytesThreadsOrMpi() {
        noClasses()
                .that()
                .resideInAnyPackage(internal(List.of("algorithm", "schedule")))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.lang.foreign..", "io.jccl.api..", "io.jccl.internal.memory..")
                .check(LIBRARY);
    }

    @Test
    void onlyAdaptersNameMpiJar() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..mpijar..")
                .and()
                .doNotHaveSimpleName("MpiJar")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("mpi")
                .check(LIBRARY);
    }
}
