package io.jccl.internal.plan.verify;

import static java.util.Objects.requireNonNull;

import io.jccl.internal.plan.parse.BufferType;
import io.jccl.internal.plan.parse.Limits;
import io.jccl.internal.plan.parse.PlanFile;
import io.jccl.internal.plan.parse.PlanOp;
import io.jccl.internal.plan.parse.PlanOp.Operand;
import io.jccl.internal.plan.parse.Refusal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The memory of all ranks in a {@link Simulation}: what each cell holds and who last accessed it, for finding races.
 *
 * <p>Ops move bytes only between equal offsets of chunks, so every chunk is cut at the same offsets, into
 * <i>strips</i>. A <i>cell</i> is one strip of one chunk, and no op touches only part of one. Scratch has two
 * <i>forms</i>, plain and packets, whose cells overlap.
 */
final class SymbolicMemory {
    /** What a cell holds: a symbolic term, and in a chunk's first strip also the data flow that produced it. */
    record Value(int term, @Nullable Flow flow) {
        static final Value UNDEFINED = new Value(Terms.UNDEFINED, null);
    }

    /** {@code who} is an op's site, or a caller. */
    record Access(Moment moment, Object who) {}

    /** One strip of one chunk. {@code half} tells the two scratch areas apart. */
    record Place(int rank, BufferType area, boolean packets, int half, int chunk, int strip) {
        @Override
        public String toString() {
            return "rank " + rank + "'s " + area.name().toLowerCase(Locale.ROOT) + " chunk " + chunk;
        }
    }

    static final class Cell {
        Value value = Value.UNDEFINED;

        @Nullable
        Access lastWrite;

        int packetCall = -1;

        /** Whether the last write was to scratch's other form, and may have touched only part of this cell. */
        private boolean grazed;

        private final List<Access> reads = new ArrayList<>(2);
    }

    private final PlanFile plan;
    private final long chunkBytes;
    private final long[] stripStarts;
    private final Limits limits;
    private final boolean mixesScratchForms;
    private final Map<Place, Cell> cells = new HashMap<>();
    private @Nullable Refusal firstRace;

    SymbolicMemory(PlanFile plan, long chunkBytes, Stream<Action> actions, Limits limits) {
        this.plan = plan;
        this.chunkBytes = chunkBytes;
        this.limits = limits;
        this.stripStarts = LongStream.concat(
                        LongStream.of(0),
                        actions.flatMapToLong(action -> LongStream.of(action.startBytes(), action.endBytes())))
                .map(cut -> cut % chunkBytes)
                .distinct()
                .sorted()
                .toArray();
        this.mixesScratchForms = plan.instructions()
                        .flatMap(each -> each instanceof PlanOp.Move move
                                ? Stream.concat(move.sources().stream(), move.targets().stream())
                                : Stream.empty())
                        .filter(operand -> operand.area() == BufferType.SCRATCH)
                        .map(Operand::packets)
                        .distinct()
                        .count()
                > 1;
    }

    int strips() {
        return stripStarts.length;
    }

    /** Numbers the cells of an operand, from its start. */
    long cellAt(long offsetBytes) {
        int strip = Arrays.binarySearch(stripStarts, offsetBytes % chunkBytes);
        return offsetBytes / chunkBytes * strips() + (strip < 0 ? -strip - 2 : strip);
    }

    Place place(Operand operand, long cell, int call) {
        return place(
                operand.rank(),
                operand.area(),
                operand.packets(),
                call,
                operand.index() + (int) (cell / strips()),
                (int) (cell % strips()));
    }

    /** In place, the smaller of a rank's two buffers is part of the larger. */
    Place place(int rank, BufferType area, boolean packets, int call, int chunk, int strip) {
        if (area == BufferType.SCRATCH) {
            return new Place(
                    rank, area, packets, plan.scratch() == PlanFile.Scratch.DOUBLE ? call % 2 : 0, chunk, strip);
        }
        BufferType larger = plan.outputChunks() > plan.inputChunks() ? BufferType.OUTPUT : BufferType.INPUT;
        if (!plan.inPlace() || area == larger) {
            return new Place(rank, area, false, 0, chunk, strip);
        }
        int smaller = Math.min(plan.inputChunks(), plan.outputChunks());
        boolean isPart = smaller * plan.ranks() == Math.max(plan.inputChunks(), plan.outputChunks());
        return new Place(rank, larger, false, 0, (isPart ? rank * smaller : 0) + chunk, strip);
    }

    Cell get(Place place) {
        limits.spend(8);
        if (cells.size() > Limits.CELLS) {
            throw Limits.tooLarge();
        }
        return cells.computeIfAbsent(place, _ -> new Cell());
    }

    Value read(Place place, Access access) {
        Cell cell = get(place);
        checkOrder(cell.lastWrite, "writes", access, "reads", place);
        limits.spend(cell.reads.size());
        cell.reads.removeIf(earlier -> access.moment().follows(earlier.moment()));
        cell.reads.add(access);
        return cell.value;
    }

    void write(Place place, Value value, Access access, int call) {
        Cell cell = get(place);
        boolean rewritesPackets = place.packets() && cell.packetCall == call;
        if (value.term() != Terms.UNDEFINED
                && value.term() == cell.value.term()
                && (rewritesPackets || !place.packets())) {
            // Storing the bytes that are already there changes nothing, so it can race only as a read would.
            read(place, access);
            return;
        }
        if (rewritesPackets) {
            noteRace(access.who() + " writes other packets to " + place + " than "
                    + requireNonNull(cell.lastWrite).who()
                    + " did in the same call, and no reader can tell them apart");
        }
        change(place, cell, value, access, false);
        cell.packetCall = place.packets() ? call : -1;
        if (mixesScratchForms && place.area() == BufferType.SCRATCH) {
            overlapping(place).forEach(other -> change(other, get(other), Value.UNDEFINED, access, true));
        }
    }

    void noteRace(String detail) {
        firstRace = firstRace == null ? Refusal.race(detail) : firstRace;
    }

    @Nullable
    Refusal firstRace() {
        return firstRace;
    }

    private void change(Place place, Cell cell, Value value, Access access, boolean grazes) {
        // Two writes to the other form are checked against each other in that form's cells, not here.
        checkOrder(grazes && cell.grazed ? null : cell.lastWrite, "writes", access, "writes", place);
        cell.reads.forEach(read -> checkOrder(read, "reads", access, "writes", place));
        cell.reads.clear();
        cell.value = value;
        cell.lastWrite = access;
        cell.packetCall = -1;
        cell.grazed = grazes;
    }

    private void checkOrder(@Nullable Access earlier, String did, Access later, String does, Place place) {
        if (firstRace == null && earlier != null && !later.moment().follows(earlier.moment())) {
            noteRace(later.who() + " " + does + " " + place + ", which " + earlier.who() + " " + did
                    + ", and nothing orders the two");
        }
    }

    /** The cells of scratch's other form that share bytes with this one. Packets take twice the room. */
    private List<Place> overlapping(Place place) {
        long start = place.chunk() * chunkBytes + stripStarts[place.strip()];
        long end = place.chunk() * chunkBytes
                + (place.strip() + 1 < strips() ? stripStarts[place.strip() + 1] : chunkBytes);
        long first = cellAt(place.packets() ? 2 * start : start / 2);
        long last = cellAt(place.packets() ? 2 * end - 1 : (end - 1) / 2);
        return LongStream.rangeClosed(first, last)
                .mapToObj(cell -> new Place(
                        place.rank(), BufferType.SCRATCH, !place.packets(), place.half(), (int) (cell / strips()), (int)
                                (cell % strips())))
                .toList();
    }
}
