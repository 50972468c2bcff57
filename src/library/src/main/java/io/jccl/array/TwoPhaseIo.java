package io.jccl.array;

import io.jccl.api.Box;
import io.jccl.api.Communicator;
import io.jccl.api.Request;
import io.jccl.api.Span;
import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Moves an array's elements between the ranks' boxes and a file, in long stretches.
 *
 * <p>The file's stretches are dealt to the ranks in turn. In each round a rank reads or writes one, and exchanges its
 * pieces with the ranks whose boxes they lie in. If every box already lies in long stretches, each rank reads or writes
 * its own, and nothing is sent. A rank needs one stretch of memory, or three for Fortran order.
 *
 * <p>All boxes here are in the file's order of axes. A rank whose file fails goes on exchanging, so that nobody waits
 * for it, and keeps the failure for {@link #throwFailure}.
 */
final class TwoPhaseIo implements Closeable {
    /**
     * Tests shrink these, so that small arrays take many rounds.
     *
     * @param stretchBytes the most that is read or written at once
     * @param longBytes a stretch that is worth a call of its own
     * @param pageBytes a load skips each aligned part of a stretch, of this length, that nobody wants
     */
    record Sizes(int stretchBytes, int longBytes, int pageBytes) {
        static final Sizes DEFAULT = new Sizes(4 << 20, 256 << 10, 4 << 10);
    }

    /** What a buffer holds. Only Fortran order needs the last two. */
    private enum Buffer {
        STRETCH,
        RECEIVED,
        TRANSPOSED
    }

    private interface Transfer {
        void run() throws IOException;
    }

    private final Communicator ranks;
    private final Tiling tiling;
    private final NpyHeader header;
    private final SteadyFile file;
    private final Sizes sizes;
    private final int elementBytes;
    private final Box whole;
    private final Box mine;
    private final boolean independent;
    private final Stretches stretches;
    private final Arena arena = Arena.ofShared();
    private final Map<Buffer, Span> buffers = new EnumMap<>(Buffer.class);
    private @Nullable IOException failure;

    /** Nothing else may send on {@code ranks}. The tiling's boxes have at least one axis. */
    TwoPhaseIo(Communicator ranks, Tiling tiling, NpyHeader header, SteadyFile file, Sizes sizes) {
        this.ranks = ranks;
        this.tiling = tiling;
        this.header = header;
        this.file = file;
        this.sizes = sizes;
        this.elementBytes = header.type().byteSize();
        this.mine = tiling.box(ranks.rank());
        this.whole = RowMajor.whole(mine.shape());
        this.independent = boxesLieInLongStretches();
        long shareBytes = Math.ceilDiv(whole.count(), ranks.size()) * elementBytes;
        long stretchBytes =
                independent ? sizes.stretchBytes() : Math.clamp(shareBytes, sizes.longBytes(), sizes.stretchBytes());
        this.stretches = new Stretches(independent ? mine : whole, stretchBytes / elementBytes);
    }

    /** Collective. The boxes tile the array, and the header is in this machine's byte order and row-major. */
    void write(Span data) {
        if (independent) {
            for (long index = 0; index < stretches.count() && failure == null; index++) {
                writeOwn(data, stretches.get(index));
            }
        } else {
            for (long first = 0; first < stretches.count(); first += ranks.size()) {
                writeRound(data, first);
            }
        }
    }

    /** Collective. */
    void read(Span data) {
        if (independent) {
            for (long index = 0; index < stretches.count() && failure == null; index++) {
                readOwn(data, stretches.get(index));
            }
        } else {
            for (long first = 0; first < stretches.count(); first += ranks.size()) {
                readRound(data, first);
            }
        }
    }

    @Override
    public void close() {
        arena.close();
    }

    /** Whether each rank may read or write its own box: all lie in long stretches, and overlap too little to reread much. */
    private boolean boxesLieInLongStretches() {
        double wanted = 0;
        for (int rank = 0; rank < ranks.size(); rank++) {
            Box box = tiling.box(rank);
            long runs = new Stretches(box, Long.MAX_VALUE).count();
            if (runs > 1 && box.count() / runs * elementBytes < sizes.longBytes()) {
                return false;
            }
            wanted += (double) box.count();
        }
        return wanted < 1.5 * (double) whole.count();
    }

    private void writeOwn(Span data, Box stretch) {
        Span part = ownPart(data, stretch);
        if (isNative(part)) {
            attempt(() -> file.write(part.segment(), offsetBytes(stretch)));
        } else {
            Span buffer = buffer(Buffer.STRETCH, stretch);
            part.copyTo(buffer);
            attempt(() -> file.write(buffer.segment(), offsetBytes(stretch)));
        }
    }

    private void readOwn(Span data, Box stretch) {
        Span part = ownPart(data, stretch);
        if (isNative(part) && !header.swapped() && !header.fortranOrder()) {
            attempt(() -> file.read(part.segment(), offsetBytes(stretch)));
            return;
        }
        Span buffer = buffer(Buffer.STRETCH, stretch);
        attempt(() -> file.read(buffer.segment(), offsetBytes(stretch)));
        if (header.fortranOrder()) {
            transposeInto(part, stretch, buffer);
        } else {
            buffer.copyTo(inFileByteOrder(part));
        }
    }

    /** The program's span is only used in blocking calls, since its arena may be confined. */
    private void writeRound(Span data, long first) {
        Box stretch = stretchOf(ranks.rank(), first);
        List<Request> receives = new ArrayList<>();
        if (stretch != null) {
            forEachPiece(stretch, (rank, piece) -> receives.add(ranks.async().recv(held(stretch, piece), rank, 0)));
        }
        forEachOwnPiece(first, (rank, piece) -> ranks.send(ownPart(data, piece), rank, 0));
        Request.awaitAll(receives);
        if (stretch != null) {
            attempt(() -> file.write(buffer(Buffer.STRETCH, stretch).segment(), offsetBytes(stretch)));
        }
    }

    private void readRound(Span data, long first) {
        Box stretch = stretchOf(ranks.rank(), first);
        List<Request> sends = new ArrayList<>();
        if (stretch != null) {
            readWantedPages(stretch);
            forEachPiece(stretch, (rank, piece) -> sends.add(ranks.async().send(held(stretch, piece), rank, 0)));
        }
        forEachOwnPiece(first, (rank, piece) -> {
            if (header.fortranOrder()) {
                receive(buffer(Buffer.RECEIVED, piece), rank);
                transposeInto(ownPart(data, piece), piece, buffer(Buffer.RECEIVED, piece));
            } else {
                receive(inFileByteOrder(ownPart(data, piece)), rank);
            }
        });
        Request.awaitAll(sends);
    }

    /** Receives in a group, because an interrupt would end a plain {@code recv}, and so the whole load. */
    private void receive(Span piece, int rank) {
        ranks.group(alone -> alone.recv(piece, rank, 0));
    }

    private void readWantedPages(Box stretch) {
        BitSet pages = new BitSet();
        long[] strides = RowMajor.strides(stretch.extent());
        forEachPiece(
                stretch, (_, piece) -> markPages(pages, strides, piece.extent(), 0, RowMajor.offset(stretch, piece)));
        for (int page = pages.nextSetBit(0); page >= 0; page = pages.nextSetBit(pages.nextClearBit(page))) {
            long start = (long) page * sizes.pageBytes();
            long end = Math.min((long) pages.nextClearBit(page) * sizes.pageBytes(), stretch.count() * elementBytes);
            MemorySegment memory = buffer(Buffer.STRETCH, stretch).segment().asSlice(start, end - start);
            attempt(() -> file.read(memory, offsetBytes(stretch) + start));
        }
    }

    /** Marks the pages of a piece's axes from {@code axis} on. Steps of at most a page cannot skip one. */
    private void markPages(BitSet pages, long[] strides, long[] extent, int axis, long first) {
        if (strides[axis] * elementBytes > sizes.pageBytes()) {
            for (long step = 0; step < extent[axis]; step++) {
                markPages(pages, strides, extent, axis + 1, first + step * strides[axis]);
            }
            return;
        }
        long last = first;
        for (int inner = axis; inner < extent.length; inner++) {
            last += (extent[inner] - 1) * strides[inner];
        }
        long pageElements = sizes.pageBytes() / elementBytes;
        pages.set((int) (first / pageElements), (int) (last / pageElements) + 1);
    }

    private void transposeInto(Span part, Box piece, Span inFileOrder) {
        Span transposed = buffer(Buffer.TRANSPOSED, piece);
        RowMajor.transpose(inFileOrder, piece.extent(), transposed);
        inFileByteOrder(transposed).copyTo(part);
    }

    private @Nullable Box stretchOf(int rank, long first) {
        return first + rank < stretches.count() ? stretches.get(first + rank) : null;
    }

    /** Visits what each rank's box has of a stretch. */
    private void forEachPiece(Box stretch, BiConsumer<Integer, Box> visitor) {
        for (int rank = 0; rank < ranks.size(); rank++) {
            Box piece = tiling.shared(rank, stretch);
            if (piece != null) {
                visitor.accept(rank, piece);
            }
        }
    }

    /** Visits what this rank's box has of each rank's stretch in a round. Ranks start apart, so as not to queue. */
    private void forEachOwnPiece(long first, BiConsumer<Integer, Box> visitor) {
        for (int step = 0; step < ranks.size(); step++) {
            int rank = (ranks.rank() + step) % ranks.size();
            Box stretch = stretchOf(rank, first);
            Box piece = stretch == null ? null : tiling.shared(ranks.rank(), stretch);
            if (piece != null) {
                visitor.accept(rank, piece);
            }
        }
    }

    /** Consecutive elements of a row-major file are also consecutive in any box that has some of them. */
    private Span ownPart(Span data, Box piece) {
        return header.fortranOrder()
                ? RowMajor.part(data, RowMajor.transposed(mine), RowMajor.transposed(piece))
                : data.slice(RowMajor.offset(mine, piece), piece.count());
    }

    private Span held(Box stretch, Box piece) {
        return RowMajor.part(buffer(Buffer.STRETCH, stretch), stretch, piece);
    }

    private Span inFileByteOrder(Span span) {
        return header.swapped() ? span.byteSwapped() : span;
    }

    private long offsetBytes(Box stretch) {
        return header.lengthBytes() + RowMajor.offset(whole, stretch) * elementBytes;
    }

    /** Returns room for a box, in one of the buffers. Each is made when first needed, as long as the longest stretch. */
    private Span buffer(Buffer use, Box box) {
        Span buffer = buffers.get(use);
        if (buffer == null) {
            buffer = Span.of(arena.allocate(stretches.get(0).count() * elementBytes, Long.BYTES), header.type());
            buffers.put(use, buffer);
        }
        return buffer.slice(0, box.count());
    }

    private static boolean isNative(Span span) {
        return span.isContiguous() && span.segment().isNative();
    }

    private void attempt(Transfer transfer) {
        try {
            if (failure == null) {
                transfer.run();
            }
        } catch (IOException e) {
            failure = e;
        }
    }

    /** Throws the first failure of this rank's file, if there was one. */
    void throwFailure() throws IOException {
        if (failure != null) {
            throw failure;
        }
    }
}
