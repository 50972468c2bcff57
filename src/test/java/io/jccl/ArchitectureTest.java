package io.jccl;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SlicesRuleDefinition;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class ArchitectureTest {
    /** A package may use only those after it. */
    private static final List<String> LAYERS = List.of(
            "cli",
            "bench",
            "bootstrap",
            "comm",
            "enqueue",
            "tuning",
            "plan",
            "engine",
            "watchdog",
            "p2p",
            "channel",
            "trace",
            "proxy",
            "operation",
            "profile",
            "connection",
            "transport",
            "algorithm",
            "schedule",
            "reduce",
            "json",
            "memory",
            "concurrent",
            "settings",
            "log");

    private static final JavaClasses LIBRARY = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("-tests.jar"))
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
    void distributedArraysUseOnlyThePublicApi() {
        noClasses()
                .that()
                .resideInAPackage("io.jccl.array")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.jccl.internal..")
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

    @Test
    void subpackagesHaveNoCircles() {
        SlicesRuleDefinition.slices()
                .matching("io.jccl.internal.connection.(*)")
                .should()
                .beFreeOfCycles()
                .check(LIBRARY);
        SlicesRuleDefinition.slices()
                .matching("io.jccl.internal.plan.(*)")
                .should()
                .beFreeOfCycles()
                .check(LIBRARY);
    }

    /** These two have static methods, whose internal classes must implement the interface. Neither has a constant. */
    @Test
    void theApiHasOnlyItsKnownCirclesWithTheInside() {
        assertThat(LIBRARY.stream()
                        .filter(type -> type.getPackageName().equals("io.jccl.api"))
                        .filter(ArchitectureTest::isUsedByWhatItUses)
                        .map(JavaClass::getSimpleName))
                .containsExactlyInAnyOrder("Plan", "Request");
    }

    @Test
    void everyPackageSaysWhatItIsFor() {
        assertThat(LIBRARY.stream().map(JavaClass::getPackageName).distinct())
                .allSatisfy(name -> assertThat(List.of("src/library", "src/plans", "benchmarks"))
                        .as(name)
                        .anySatisfy(module -> assertThat(
                                        Path.of(module, "src/main/java", name.replace('.', '/'), "package-info.java"))
                                .exists()));
    }

    private static boolean isUsedByWhatItUses(JavaClass type) {
        return type.getDirectDependenciesFromSelf().stream()
                .map(Dependency::getTargetClass)
                .filter(used -> used.getPackageName().startsWith("io.jccl.internal"))
                .flatMap(used -> used.getTransitiveDependenciesFromSelf().stream())
                .anyMatch(back -> back.getTargetClass().equals(type));
    }
}
