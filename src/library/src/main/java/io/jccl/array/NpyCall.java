package io.jccl.array;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.jccl.api.Box;
import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.JcclException;
import io.jccl.api.Span;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One save or load on one rank: its checks, files and transfer, as {@link JointSteps}. */
final class NpyCall {
    private static final String COMMON_FILES = "give a path on a file system that all hosts share";

    /** A duplicate, which keeps the exchange from the program's messages, and can be aborted without harm. */
    private final Communicator ranks;

    private final String verb;
    private final Path path;
    private final Span data;
    private final Box box;
    private final TwoPhaseIo.Sizes sizes;
    private final JointSteps steps;

    private NpyCall(Communicator ranks, String verb, Path path, Span data, Box box, TwoPhaseIo.Sizes sizes) {
        this.ranks = ranks;
        this.verb = verb;
        this.path = path;
        this.data = data;
        this.box = box;
        this.sizes = sizes;
        this.steps = new JointSteps(ranks, verb, path);
    }

    static void save(Communicator communicator, Path path, Span data, Box box, TwoPhaseIo.Sizes sizes) {
        run(communicator, "save", path, data, box, sizes, NpyCall::save);
    }

    static void load(Communicator communicator, Path path, Span data, Box box, TwoPhaseIo.Sizes sizes) {
        run(communicator, "load", path, data, box, sizes, NpyCall::load);
    }

    /** Reads a file's header, without communicating. */
    static NpyHeader header(@Nullable Path path) {
        if (path == null) {
            throw new IllegalArgumentException("path is null; give the file's path");
        }
        try (SteadyFile file = openToRead(path)) {
            return NpyHeaderReader.read(file);
        } catch (IOException failure) {
            throw new UncheckedIOException("cannot read " + path + ": " + JointSteps.describe(failure), failure);
        }
    }

    private static void run(
            @Nullable Communicator communicator,
            String verb,
            Path path,
            Span data,
            Box box,
            TwoPhaseIo.Sizes sizes,
            Consumer<NpyCall> body) {
        if (communicator == null) {
            throw new IllegalArgumentException("communicator is null; give the ranks that share the array");
        }
        Agreement.check(communicator, complaintAbout(path, data, box));
        try (Communicator ranks = communicator.duplicate()) {
            NpyCall call = new NpyCall(ranks, verb, path, data, box, sizes);
            call.steps.run(() -> body.accept(call));
        }
    }

    private static @Nullable String complaintAbout(@Nullable Path path, @Nullable Span data, @Nullable Box box) {
        if (path == null) {
            return "path is null; give the same path on every rank";
        } else if (data == null) {
            return "data is null; for no elements, view an empty array";
        } else if (box == null) {
            return "box is null; for no elements, give a box with an extent of 0";
        } else if (data.count() != box.count()) {
            return "data is " + data + ", but box is " + box + ", of " + box.count()
                    + " elements; to leave out ghost cells, give Span.box of the field";
        }
        return null;
    }

    private void save() {
        checkSameCall();
        NpyHeader header = steps.get(() -> {
            ranks.send(data, Communicator.NO_RANK, 0); // Moves nothing, but refuses a span that cannot be read.
            return NpyHeader.of(data.type(), box.shape());
        });
        // Every box of an array without axes holds its one element, so such boxes cannot tile it.
        Box mine = box.shape().length == 0 ? onlyElement(ranks.rank() == 0) : box;
        Tiling tiling = steps.collective(() -> {
            Tiling.checkTiles(ranks, mine, "box");
            return Tiling.gather(ranks, mine, "box");
        });

        Optional<Draft> draft =
                steps.get(() -> ranks.rank() == 0 ? Optional.of(steps.closeAtEnd(Draft.of(path))) : Optional.empty());
        String draftName = fromFirstRank(draft.map(own -> own.path().toString()).orElse(""));
        SteadyFile file = steps.get(() -> openDraft(path.getFileSystem().getPath(draftName)));
        steps.perform(() -> {
            try (file) {
                transfer(tiling, header, file, io -> io.write(data));
                if (ranks.rank() == 0) {
                    file.write(MemorySegment.ofArray(header.encode()), 0);
                }
                file.sync();
            }
        });
        steps.perform(() -> {
            if (draft.isPresent()) {
                draft.get().publish();
            }
        });
    }

    private void load() {
        checkSameCall();
        // This moves nothing, but refuses a span that cannot be written.
        steps.perform(() -> ranks.recv(data, Communicator.NO_RANK, 0));
        SteadyFile file = steps.get(this::openSource);
        NpyHeader header = steps.get(() -> NpyHeaderReader.read(file));
        String seen = steps.get(
                () -> header + ", " + file.sizeBytes() + " bytes, modified " + Files.getLastModifiedTime(path));
        String first = fromFirstRank(seen);
        steps.perform(() -> {
            if (!seen.equals(first)) {
                throw new IOException("here it is (" + seen + "), but on rank 0 it is (" + first + "); " + COMMON_FILES
                        + ", and let nothing change the file during a load");
            }
            checkFits(header);
        });

        Box mine = box.shape().length == 0 ? onlyElement(true) : header.fortranOrder() ? RowMajor.transposed(box) : box;
        Tiling tiling = steps.collective(() -> Tiling.gather(ranks, mine, "box"));
        steps.perform(() -> transfer(tiling, header, file, io -> io.read(data)));
    }

    /** A span whose arena closes midway ends the exchange early, so the other ranks must be woken. */
    private void transfer(Tiling tiling, NpyHeader header, SteadyFile file, Consumer<TwoPhaseIo> direction)
            throws IOException {
        TwoPhaseIo io = steps.closeAtEnd(new TwoPhaseIo(ranks, tiling, header, file, sizes));
        try {
            direction.accept(io);
        } catch (IllegalArgumentException | IllegalStateException lost) {
            throw new JcclException("cannot " + verb + " " + path + ": " + lost.getMessage(), lost);
        }
        io.throwFailure();
    }

    private void checkSameCall() {
        String call = verb + " " + data.type() + " at " + path.toAbsolutePath().normalize();
        String first = fromFirstRank(call);
        steps.perform(() -> {
            if (!call.equals(first)) {
                throw new IllegalArgumentException("the call is to " + call + ", but on rank 0 it is to " + first
                        + "; give the same path and the same type of data on every rank");
            }
        });
    }

    private void checkFits(NpyHeader header) {
        if (header.type() != data.type()) {
            throw new IllegalArgumentException(path + " holds " + header.type() + ", but data holds " + data.type()
                    + (data.type() == DataType.BFLOAT16
                            ? ", which NumPy does not have; load bits into as(DataType.UINT16)"
                            : "; nothing is converted, so give a span of the type that Npy.type returns"));
        } else if (!Arrays.equals(header.shape(), box.shape())) {
            throw new IllegalArgumentException(path + " has the shape " + Arrays.toString(header.shape())
                    + ", but box has " + Arrays.toString(box.shape()) + "; give the shape that Npy.shape returns");
        }
    }

    private static Box onlyElement(boolean held) {
        return Box.of(new long[] {1}, new long[1], new long[] {held ? 1 : 0});
    }

    private SteadyFile openDraft(Path draft) throws IOException {
        try {
            return steps.closeAtEnd(new SteadyFile(draft, WRITE));
        } catch (NoSuchFileException missing) {
            throw new IOException("this rank does not see the file that rank 0 has begun; " + COMMON_FILES, missing);
        }
    }

    /** Only the lowest failing rank's message is reported. So if another rank's is, rank 0 did find the file. */
    private SteadyFile openSource() throws IOException {
        try {
            return steps.closeAtEnd(openToRead(path));
        } catch (NoSuchFileException missing) {
            throw ranks.rank() == 0
                    ? missing
                    : new IOException("this rank does not see the file that rank 0 sees; " + COMMON_FILES, missing);
        }
    }

    /** Refuses all but a regular file, because opening a pipe would wait for a writer. */
    private static SteadyFile openToRead(Path path) throws IOException {
        if (!Files.readAttributes(path, BasicFileAttributes.class).isRegularFile()) {
            throw new FileSystemException(path.toString(), null, "it is a directory or a device, not a file");
        }
        return new SteadyFile(path, READ);
    }

    private String fromFirstRank(String text) {
        return new String(ranks.broadcastBytes(text.getBytes(UTF_8), 0), UTF_8);
    }
}
