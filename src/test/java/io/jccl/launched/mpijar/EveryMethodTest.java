package io.jccl.launched.mpijar;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.support.PublicMethods;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The programs of this package, which the other tests launch, must call every public method of jccl's package {@code mpi}. */
class EveryMethodTest {
    /** Their constructors always throw, so nothing can call their instances' methods. */
    private static final Set<String> WITHOUT_INSTANCES = Set.of("mpi/Win", "mpi/File");

    @Test
    void everyPublicMethodIsCalledByAProgram() throws Exception {
        PublicMethods methods = new PublicMethods(Path.of("target/jccl-mpi.jar"), WITHOUT_INSTANCES);
        assertThat(methods.all()).hasSizeGreaterThan(400);
        Set<String> uncalled = methods.uncalledBy(
                Path.of(Tour.class.getResource("Tour.class").toURI()).getParent());
        // The programs compile against one mpi.jar, so Habits calls the other version's allToAllw by reflection.
        assertThat(uncalled).singleElement().asString().startsWith("mpi/Comm.allToAllw(");
    }
}
