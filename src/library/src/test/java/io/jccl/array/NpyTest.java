package io.jccl.array;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jccl.api.Box;
import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.Grid;
import io.jccl.api.Request;
import io.jccl.api.Span;
import io.jccl.support.Jobs;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NpyTest {
    private static final long[] SHAPE = {4, 6};

    @TempDir
    Path directory;

    private Path file;

    @BeforeEach
    void saveOnes() {
        file = directory.resolve("a.npy");
        Jobs.run(3, world -> Npy.save(world, file, filled(1), columns(world)));
    }

    private static Box columns(Communicator world) {
        return Grid.of(3, new int[] {1, 3}, new boolean[2]).box(world.rank(), SHAPE);
    }

    private static Span filled(double value) {
        double[] values = new double[8];
        Arrays.fill(values, value);
        return Span.of(values);
    }

    private void assertHolds(double value) {
        Jobs.run(1, world -> {
            double[] values = new double[24];
            Npy.load(world, file, Span.of(values), RowMajor.whole(SHAPE));
            assertThat(values).containsOnly(value);
        });
    }

    private void assertAllThrow(Class<?> type, Consumer<Communicator> call, String... words) {
        Jobs.run(3, world -> {
            assertThatThrownBy(() -> call.accept(world)).isInstanceOf(type).hasMessageContainingAll(words);
            world.barrier();
            assertThat(directory.toFile().list()).noneMatch(name -> name.endsWith(".part"));
        });
    }

    private void assertLoadRefused(String cause) {
        double[] values = new double[8];
        assertAllThrow(
                IllegalArgumentException.class,
                world -> Npy.load(world, file, Span.of(values), columns(world)),
                "a.npy",
                cause);
        assertThat(values).containsOnly(0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'descr': '<f4', 'fortran_order': False, 'shape': (4, 6)}                    | holds FLOAT32
            {'descr': '<f8', 'fortran_order': False, 'shape': (6L, 4L)}                  | the shape [6, 4]
            {'descr': '<f8', 'fortran_order': False, 'shape': (4000000, 6000000)}        | cut short
            {'descr': '<f8', 'fortran_order': False, 'shape': (4294967296, 4294967296)}  | over 2^62
            {'descr': '<f8', 'fortran_order': False, 'shape': (99999999999999999999, 0)} | over 2^62
            {'descr': '<f8', 'fortran_order': False, 'shape': (-4, -6)}                  | whole numbers
            {'descr': '<f8', 'fortran_order': False, 'shape': 24}                        | not a tuple
            {'descr': '<f8', 'fortran_order': maybe, 'shape': (4, 6)}                    | True or False
            {'descr': f8, 'fortran_order': False, 'shape': (4, 6)}                       | names no type
            {'descr': '<f8', 'shape': (4, 6)}                                            | the keys
            {'descr': '<f8', 'fortran_order': False, 'shape': ((4, 6)}                   | no sense
            print()                                                                      | not a dictionary
            """)
    void aHeaderThatDoesNotFitIsRefused(String dictionary, String cause) throws IOException {
        String header = "\u0093NUMPY\1\0" + (char) (dictionary.length() + 1) + "\0" + dictionary + "\n";
        Files.writeString(file, header + "x".repeat(24 * 8), ISO_8859_1);
        assertLoadRefused(cause);
    }

    @Test
    void aCutFileAnUnknownVersionAndAHugeHeaderAreRefused() throws IOException {
        byte[] whole = Files.readAllBytes(file);
        for (int length : new int[] {whole.length - 1, 128, 60, 9, 3, 0}) {
            Files.write(file, Arrays.copyOf(whole, length));
            assertLoadRefused(length == 0 ? "is empty" : "cut short");
        }
        Files.writeString(file, "\u0093NUMPY\4\0\0\0\0\0", ISO_8859_1);
        assertLoadRefused("version 4.0");
        Files.writeString(file, "\u0093NUMPY\2\0\377\377\377\377", ISO_8859_1);
        assertLoadRefused("claims 4294967295 bytes");
    }

    @Test
    void oneRanksBadArgumentReachesAll() {
        Class<?> bad = IllegalArgumentException.class;
        Span closed;
        try (Arena arena = Arena.ofShared()) {
            closed = Span.of(arena.allocate(64), DataType.FLOAT64);
        }
        Span readOnly = Span.of(MemorySegment.ofArray(new double[8]).asReadOnly(), DataType.FLOAT64);
        Map.of(filled(2).slice(0, 7), "of 8 elements", filled(2).as(DataType.INT64), "INT64", closed, "closed")
                .forEach((span, cause) -> assertAllThrow(
                        bad,
                        world -> Npy.save(world, file, world.rank() == 1 ? span : filled(2), columns(world)),
                        "rank 1",
                        cause));
        Map.of(readOnly, "read-only", filled(2).strided(0, 8, 1, 0), "twice")
                .forEach((span, cause) -> assertAllThrow(
                        bad,
                        world -> Npy.load(world, file, world.rank() == 1 ? span : filled(2), columns(world)),
                        "rank 1",
                        cause));
        assertAllThrow(
                bad,
                world -> Npy.save(world, world.rank() == 2 ? directory.resolve("b") : file, filled(2), columns(world)),
                "rank 2",
                "same path");
        assertAllThrow(
                bad,
                world -> Npy.save(world, file, filled(2), Box.of(SHAPE, new long[2], new long[] {4, 2})),
                "overlaps");
        assertAllThrow(
                bad,
                world -> Npy.save(world, file, Span.of(new short[8]).as(DataType.BFLOAT16), columns(world)),
                "UINT16");
        assertHolds(1);
    }

    @Test
    void aPathThatIsNoFileIsRefused() {
        Class<?> io = UncheckedIOException.class;
        assertAllThrow(io, world -> Npy.save(world, directory, filled(2), columns(world)), "a directory");
        assertAllThrow(io, world -> Npy.load(world, directory, filled(2), columns(world)), "a directory");
        assertAllThrow(
                io,
                world -> Npy.save(world, directory.resolve("no/a"), filled(2), columns(world)),
                "no does not exist");
        Jobs.run(
                3,
                world -> assertThatThrownBy(() -> Npy.load(world, directory.resolve("b"), filled(2), columns(world)))
                        .hasCauseInstanceOf(NoSuchFileException.class));
    }

    @Test
    void aRankWithAFileSystemOfItsOwnFailsAll() throws IOException {
        try (FileSystem own = FileSystems.newFileSystem(directory.resolve("own.zip"), Map.of("create", "true"))) {
            Path[] paths = {file, file, own.getPath(file.toString())};
            Class<?> io = UncheckedIOException.class;
            assertAllThrow(
                    io,
                    world -> Npy.save(world, paths[world.rank()], filled(2), columns(world)),
                    "rank 2",
                    "all hosts share");
            assertAllThrow(
                    io,
                    world -> Npy.load(world, paths[world.rank()], filled(2), columns(world)),
                    "rank 2",
                    "all hosts share");
        }
        assertHolds(1);
    }

    @Test
    void aSaveKeepsLinksAndPermissions() throws IOException {
        Path link = Files.createSymbolicLink(directory.resolve("latest"), file.getFileName());
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-rw----"));
        Jobs.run(3, world -> Npy.save(world, link, filled(2), columns(world)));
        assertHolds(2);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-rw----");

        Files.delete(file);
        Jobs.run(3, world -> Npy.save(world, link, filled(3), columns(world)));
        assertHolds(3);
        assertThat(link).isSymbolicLink();
    }

    @Test
    void aSaveRemovesTheAbandonedDraftsOfItsFileOnly() throws IOException {
        try (Draft abandoned = Draft.of(file);
                Draft another = Draft.of(directory.resolve("b".repeat(255)))) {
            Jobs.run(3, world -> Npy.save(world, file, filled(2), columns(world)));
            assertThat(abandoned.path()).doesNotExist();
            assertThat(another.path()).exists();
        }
    }

    @Test
    void anInterruptAndAWaitingReceiveAreLeftAlone() {
        Jobs.run(3, world -> {
            int[] message = new int[1];
            Request waiting = world.async().recv(Span.of(message), Communicator.ANY_SOURCE, Communicator.ANY_TAG);
            Thread.currentThread().interrupt();
            Npy.save(world, file, filled(2), columns(world));
            Npy.load(world, file, filled(0), columns(world));
            assertThat(Npy.shape(file)).isEqualTo(SHAPE);
            assertThat(Thread.interrupted()).isTrue();
            world.send(Span.of(new int[] {7}), (world.rank() + 1) % 3, 5);
            waiting.await();
            assertThat(message).containsExactly(7);
        });
        assertHolds(2);
    }

    @Test
    void aColumnOfAHugeSparseFileIsReadAlone() throws IOException {
        long[] shape = {40, 1 << 25};
        NpyHeader header = NpyHeader.of(DataType.INT64, shape);
        try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
            sparse.write(header.encode());
            for (long row = 0; row < shape[0]; row++) {
                sparse.seek(header.lengthBytes() + 8 * ((row + 1) * shape[1] - 1));
                sparse.write(ByteBuffer.allocate(8)
                        .order(ByteOrder.nativeOrder())
                        .putLong(row)
                        .array());
            }
        }
        long before = bytesRead();
        Jobs.run(2, world -> {
            long[] column = new long[40];
            Npy.load(world, file, Span.of(column), Box.of(shape, new long[] {0, shape[1] - 1}, new long[] {40, 1}));
            assertThat(column).isEqualTo(LongStream.range(0, 40).toArray());
        });
        // The margin is for classes that load meanwhile. Reading each stretch whole would take 160 MiB.
        assertThat(bytesRead() - before).isLessThan(40 << 20);
    }

    private static long bytesRead() throws IOException {
        return Long.parseLong(
                Files.readAllLines(Path.of("/proc/self/io")).getFirst().replace("rchar: ", ""));
    }
}
