package io.jccl.array;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import io.jccl.api.Box;
import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.JcclException;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One save or load on one rank: a series of steps, after each of which the ranks go on or fail together. */
final class NpyCall {
    private static final String COMMON_FILES = "give a path on a file system that all hosts share";

    /** The kinds of failure, as they are sent. */
    private static final long BAD_ARGUMENT = 0;

    private static final long MISSING_FILE = 1;
    private static final long OTHER_IO = 2;
    private static final long KINDS = 3;

    private interface Step<T> {
        T run() throws IOException;
    }

    private interface Action {
        void run() throws IOException;
    }

    /** A duplicate, which keeps the exchange from the program's messages, and can be aborted without harm. */
    private final Communicator ranks;

    private final String verb;
    private final Path path;
    private final Span data;
    private final Box box;
    private final TwoPhaseIo.Sizes sizes;
    private final Deque<Closeable> resources = new ArrayDeque<>();

    /** Whether the ranks have agreed to fail, so that none needs to be woken. */
    private boolean failedTogether;

    private NpyCall(Communicator ranks, String verb, Path path, Span data, Box box, TwoPhaseIo.Sizes sizes) {
        this.ranks = ranks;
        this.verb = verb;
        this.path = path;
        this.data = data;
        this.box = box;
        this.sizes = sizes;
    }

    static void save(Communicator communicator, Path path, Span data, Box box, TwoPhaseIo.Sizes sizes) {
        run(communicator, "save", path, data, box, sizes, NpyCall::save);
    }

    static void load(Communicator communicator, Path path, Span data, Box box, TwoPhaseIo.Sizes sizes) {
        run(communicator, "load", path, data, box, sizes, NpyCall::load);
    }

    /** Local. */
    static NpyHeader header(@Nullable Path path) {
        if (path == null) {
            throw new IllegalArgumentException("path is null; give the file's path");
        }
        try (SteadyFile file = openToRead(path)) {
            return NpyHeader.read(file);
        } catch (IOException failure) {
            throw new UncheckedIOException("cannot read " + path + ": " + describe(failure), failure);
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
            try {
                body.accept(call);
            } catch (RuntimeException | Error failure) {
                if (!call.failedTogether) {
                    ranks.abort("cannot " + verb + " " + path + ": " + failure);
                }
                throw failure;
            } finally {
                call.release();
            }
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
        NpyHeader header = together(() -> {
            ranks.send(data, Communicator.NO_RANK, 0); // Moves nothing, but refuses a span that cannot be read.
            return NpyHeader.of(data.type(), box.shape());
        });
        // Every box of an array without axes holds its one element, so such boxes cannot tile it.
        Box mine = box.shape().length == 0 ? onlyElement(ranks.rank() == 0) : box;
        Tiling tiling = alike(() -> {
            Tiling.checkTiles(ranks, mine, "box");
            return Tiling.gather(ranks, mine, "box");
        });

        Optional<Draft> draft =
                together(() -> ranks.rank() == 0 ? Optional.of(keep(Draft.of(path))) : Optional.empty());
        String draftName = fromFirstRank(draft.map(own -> own.path().toString()).orElse(""));
        SteadyFile file = together(() -> openDraft(path.getFileSystem().getPath(draftName)));
        perform(() -> {
            try (file) {
                transfer(tiling, header, file, io -> io.write(data));
                if (ranks.rank() == 0) {
                    file.write(MemorySegment.ofArray(header.encode()), 0);
                }
                file.sync();
            }
        });
        perform(() -> {
            if (draft.isPresent()) {
                draft.get().publish();
            }
        });
    }

    private void load() {
        checkSameCall();
        // This moves nothing, but refuses a span that cannot be written.
        perform(() -> ranks.recv(data, Communicator.NO_RANK, 0));
        SteadyFile file = together(this::openSource);
        NpyHeader header = together(() -> NpyHeader.read(file));
        String seen = together(
                () -> header + ", " + file.sizeBytes() + " bytes, modified " + Files.getLastModifiedTime(path));
        String first = fromFirstRank(seen);
        perform(() -> {
            if (!seen.equals(first)) {
                throw new IOException("here it is (" + seen + "), but on rank 0 it is (" + first + "); " + COMMON_FILES
                        + ", and let nothing change the file during a load");
            }
            checkFits(header);
        });

        Box mine = box.shape().length == 0 ? onlyElement(true) : header.fortranOrder() ? RowMajor.transposed(box) : box;
        Tiling tiling = alike(() -> Tiling.gather(ranks, mine, "box"));
        perform(() -> transfer(tiling, header, file, io -> io.read(data)));
    }

    /** A span whose arena closes midway ends the exchange early, so the other ranks must be woken. */
    private void transfer(Tiling tiling, NpyHeader header, SteadyFile file, Consumer<TwoPhaseIo> direction)
            throws IOException {
        TwoPhaseIo io = keep(new TwoPhaseIo(ranks, tiling, header, file, sizes));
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
        perform(() -> {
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
            return keep(new SteadyFile(draft, WRITE));
        } catch (NoSuchFileException missing) {
            throw new IOException("this rank does not see the file that rank 0 has begun; " + COMMON_FILES, missing);
        }
    }

    /** The lowest rank's complaint is the one heard, so another's means that rank 0 has the file. */
    private SteadyFile openSource() throws IOException {
        try {
            return keep(openToRead(path));
        } catch (NoSuchFileException missing) {
            throw ranks.rank() == 0
                    ? missing
                    : new IOException("this rank does not see the file that rank 0 sees; " + COMMON_FILES, missing);
        }
    }

    /** Opening a pipe would wait for a writer. */
    private static SteadyFile openToRead(Path path) throws IOException {
        if (!Files.readAttributes(path, BasicFileAttributes.class).isRegularFile()) {
            throw new FileSystemException(path.toString(), null, "it is a directory or a device, not a file");
        }
        return new SteadyFile(path, READ);
    }

    private String fromFirstRank(String text) {
        return new String(ranks.broadcastBytes(text.getBytes(UTF_8), 0), UTF_8);
    }

    private void perform(Action action) {
        together(() -> {
            action.run();
            return true;
        });
    }

    /** Collective. Runs a step, and if it fails on any rank, throws the first rank's failure on all. */
    private <T> T together(Step<T> step) {
        T result = null;
        Exception failure = null;
        String complaint = null;
        try {
            result = step.run();
        } catch (IOException e) {
            failure = e;
            complaint = "cannot " + verb + " " + path + ": " + describe(e);
        } catch (IllegalArgumentException e) {
            failure = e;
            complaint = e.getMessage();
        }
        String first = Agreement.firstComplaint(ranks, complaint);
        if (first == null) {
            return requireNonNull(result);
        }
        throw commonFailure(first, failure);
    }

    /** Collective. Returns an exception of the same class on every rank, once no rank has a draft left. */
    private RuntimeException commonFailure(String message, @Nullable Exception own) {
        release();
        // The rank leads, so that the least is the first failed rank's.
        long kind = own instanceof NoSuchFileException
                ? MISSING_FILE
                : own instanceof IOException ? OTHER_IO : BAD_ARGUMENT;
        long firstKind =
                ranks.allReduce(own == null ? Long.MAX_VALUE : ranks.rank() * KINDS + kind, ReduceOp.MIN) % KINDS;
        failedTogether = true;
        if (firstKind == BAD_ARGUMENT) {
            return new IllegalArgumentException(message, own);
        }
        IOException cause =
                firstKind == MISSING_FILE ? new NoSuchFileException(path.toString()) : new IOException(message);
        cause.initCause(own);
        return new UncheckedIOException(message, cause);
    }

    /** Runs a collective that refuses its arguments on every rank or on none. */
    private Tiling alike(Supplier<Tiling> collective) {
        try {
            return collective.get();
        } catch (IllegalArgumentException refusal) {
            failedTogether = true;
            throw refusal;
        }
    }

    private static String describe(IOException failure) {
        return switch (failure) {
            case NoSuchFileException missing -> missing.getFile() + " does not exist";
            case AccessDeniedException denied -> "permission is denied for " + denied.getFile();
            default -> failure.getMessage() == null ? failure.toString() : failure.getMessage();
        };
    }

    private <T extends Closeable> T keep(T resource) {
        resources.push(resource);
        return resource;
    }

    private void release() {
        while (!resources.isEmpty()) {
            try {
                resources.pop().close();
            } catch (IOException _) {
                // Nothing is lost: a draft is closed before it is published, and the next save removes one that stays.
            }
        }
    }
}
