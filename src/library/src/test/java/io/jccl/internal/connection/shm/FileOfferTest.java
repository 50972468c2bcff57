package io.jccl.internal.connection.shm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileOfferTest {
    @ParameterizedTest(name = "word {0} of the ticket is wrong")
    @ValueSource(ints = {0, 2, 3})
    void onlyTheWholeTicketFetchesTheFile(int wrongWord) {
        try (Arena arena = Arena.ofConfined();
                SharedBlock own = SharedBlock.create(Long.BYTES, 1);
                FileOffer offer = FileOffer.of(own.handle())) {
            String[] words = offer.ticket().split(" ", -1);
            words[wrongWord] = "x" + words[wrongWord].substring(1);
            assertThat(FileOffer.fetch(String.join(" ", words), own.handle().name()))
                    .isNull();

            own.map(arena, Long.BYTES).set(JAVA_LONG, 0, 42);
            try (SharedBlock fetched = SharedBlock.fetch(own.handle(), offer.ticket())) {
                assertThat(fetched.map(arena, Long.BYTES).get(JAVA_LONG, 0)).isEqualTo(42);
            }
        }
    }

    @Test
    void aFileIsPrivateAndNamelessAndItsOfferEnds() throws IOException {
        try (SharedBlock own = SharedBlock.create(Long.BYTES, 1)) {
            assertThat(Path.of("/dev/shm", own.handle().name())).doesNotExist();
            assertThat(Files.getPosixFilePermissions(
                            Path.of("/proc/self/fd/" + own.handle().descriptor())))
                    .isEqualTo(PosixFilePermissions.fromString("rw-------"));
            FileOffer offer = FileOffer.of(own.handle());
            offer.close();
            assertThatThrownBy(() -> SharedBlock.fetch(own.handle(), offer.ticket()))
                    .hasMessageContaining("network namespace");
        }
    }
}
