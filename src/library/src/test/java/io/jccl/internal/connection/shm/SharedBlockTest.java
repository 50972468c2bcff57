package io.jccl.internal.connection.shm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Ranks in threads open one block several times in one process, and close it in any order. */
class SharedBlockTest {
    @Test
    void aBlockStaysItselfWhenOthersCloseItAndTheirDescriptorsAreReused(@TempDir Path folder) throws IOException {
        Path bystander = folder.resolve("bystander");
        try (Arena arena = Arena.ofConfined()) {
            SharedBlock own = SharedBlock.create(Long.BYTES, 3);
            own.map(arena, Long.BYTES).set(JAVA_LONG, 0, 42);
            // The gap that this file leaves gives the second block a lower descriptor than the first.
            RandomAccessFile gap = new RandomAccessFile(bystander.toFile(), "rw");
            SharedBlock first = SharedBlock.open(own.handle());
            gap.close();
            try (SharedBlock second = SharedBlock.open(own.handle())) {
                first.close();
                own.close();
                try (RandomAccessFile _ = new RandomAccessFile(bystander.toFile(), "rw");
                        RandomAccessFile _ = new RandomAccessFile(bystander.toFile(), "rw")) {
                    assertThat(second.map(arena, Long.BYTES).get(JAVA_LONG, 0)).isEqualTo(42);
                }
            }
        }
        assertThat(bystander).isEmptyFile();
    }

    @Test
    void theLastCloseLeavesNoDescriptor() throws IOException {
        SharedBlock own = SharedBlock.create(Long.BYTES, 3);
        SharedHeap.Handle handle = own.handle();
        try (FileOffer offer = FileOffer.of(handle)) {
            SharedBlock.open(handle).close();
            SharedBlock.fetch(handle, offer.ticket()).close();
        }
        assertThat(openFiles()).anyMatch(file -> file.contains(handle.name()));
        own.close();
        assertThat(openFiles()).noneMatch(file -> file.contains(handle.name()));
        assertThat(SharedBlock.open(handle)).isNull();
    }

    private static List<String> openFiles() throws IOException {
        try (Stream<Path> links = Files.list(Path.of("/proc/self/fd"))) {
            return links.map(SharedBlockTest::target).toList();
        }
    }

    private static String target(Path link) {
        try {
            return Files.readSymbolicLink(link).toString();
        } catch (IOException closedMeanwhile) {
            return "";
        }
    }
}
