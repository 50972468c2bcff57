package io.jccl.internal.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import io.jccl.api.Communicator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.UUID;

/** Where {@code -J} goes. A reader finds the old file or the whole new one, never a part. */
record ReportFile(Path path) {

    /** Why {@link #write} would fail: better learnt before the run than after it. */
    Optional<String> problem() {
        if (Files.exists(path) && !Files.isRegularFile(path)) {
            return Optional.of("it is not a regular file");
        }
        try {
            Path target = target();
            Path folder = target.getParent();
            if (folder != null && !Files.isDirectory(folder)) {
                return Optional.of("there is no folder " + folder);
            }
            Files.delete(Files.createFile(draftOf(target)));
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of("its folder takes no new file (" + e + ")");
        }
    }

    /** Collective. Rank 0 is the one that will write. */
    void requireWritable(Communicator world) {
        Optional<String> problem = world.rank() == 0 ? problem() : Optional.empty();
        if (new Consensus(world).any(problem.isPresent())) {
            throw new UsageException("-J cannot write " + path + ": " + problem.orElse("see rank 0"));
        }
    }

    void write(Record report) {
        try {
            String json = new ObjectMapper()
                    .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                    .enable(SerializationFeature.INDENT_OUTPUT, SerializationFeature.WRITE_ENUMS_USING_TO_STRING)
                    .writeValueAsString(report);
            Path target = target();
            Path draft = draftOf(target);
            try {
                Files.writeString(draft, json + "\n", StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC);
                Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("cannot write " + path + ": " + e, e);
        }
    }

    /** Follows a symbolic link, which a move would replace. */
    private Path target() throws IOException {
        return Files.exists(path) ? path.toRealPath() : path.toAbsolutePath();
    }

    private static Path draftOf(Path target) {
        return target.resolveSibling(".jccl-bench-" + UUID.randomUUID());
    }
}
