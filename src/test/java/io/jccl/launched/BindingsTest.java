package io.jccl.launched;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jccl.Jccl;
import io.jccl.api.Config;
import io.jccl.api.JcclException;
import io.jccl.internal.transport.Transport;
import io.jccl.internal.transport.threads.ThreadTransport;
import io.jccl.support.ChaosTransport;
import io.jccl.support.Installs;
import io.jccl.support.Mpirun;
import io.jccl.support.TransportContract;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BindingsTest {
    @Test
    void threadsKeepTheContract() {
        for (List<Transport> transports : List.of(ThreadTransport.connect(3), ChaosTransport.connect(3, 1, 5))) {
            try (ExecutorService pool = Executors.newCachedThreadPool()) {
                transports.stream()
                        .map(transport -> CompletableFuture.runAsync(() -> TransportContract.check(transport), pool))
                        .toList()
                        .forEach(CompletableFuture::join);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"mpijar,MpiJarTransport", "ffm,FfmTransport"})
    void eachBindingKeepsTheContract(String binding, String transport) throws Exception {
        Mpirun.Outcome outcome =
                Mpirun.ranks(3).env("JCCL_BINDING", binding).quickStart().run(Contract.class);
        assertThat(outcome.assertSucceeded().lines("kept by " + transport)).hasSize(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"openmpi5", "mpich5"})
    void otherMpisKeepTheContractWithNoMpiJar(String mpi) throws Exception {
        assertThat(Installs.launch(mpi, 2)
                        .quickStart()
                        .run(Contract.class)
                        .assertSucceeded()
                        .lines("kept by FfmTransport"))
                .hasSize(2);
        assertThat(Installs.launch(mpi, 2)
                        .quickStart()
                        .run(Faults.class, "caught")
                        .assertSucceeded()
                        .lines("caught MismatchException"))
                .hasSize(2);
    }

    @Test
    void anUnknownAbiIsRefusedByName() throws Exception {
        String library = Installs.mpi("mpich5").resolve("lib/libmpi.so.12").toString();
        Mpirun.Outcome outcome =
                Mpirun.ranks(1).env("JCCL_LIBRARY", library).quickStart().run(Churn.class);
        assertThat(outcome.output()).contains("MPICH Version: 5", "has an ABI that jccl does not know");
    }

    @Test
    void aLibraryOfAnotherMpiThanTheLauncherIsRefused() throws Exception {
        Mpirun.Outcome outcome = Installs.launch("mpich5", 2)
                .env("JCCL_LIBRARY", "libmpi.so.40")
                .quickStart()
                .run(Churn.class);
        assertThat(outcome.status()).isNotZero();
        assertThat(outcome.output()).contains("they belong to different MPIs");
    }

    @ParameterizedTest
    @CsvSource({"/no/libmpi.so.40,is not a file", "libm.so.6,is not an MPI library"})
    void aBadLibraryIsNamed(String library, String complaint) {
        assertThatThrownBy(() ->
                        Jccl.init(Config.defaults().with("library", library).with("binding", "ffm")))
                .isInstanceOf(JcclException.class)
                .hasMessageContainingAll(library, complaint);
    }
}
