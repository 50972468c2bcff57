package io.jccl.internal.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An immutable view of memory, reached by address where that is safe and through checked copies elsewhere. It is one
 * stretch, unless it has {@link Pieces}.
 *
 * <p>What a call must know of a segment is worked out once, here, so that checking a span reads only fields.
 */
public final class Region {
    /** All native memory: its offsets are addresses. */
    public static final Region ADDRESSES = new Region(RawMemory.ALL, null, false, true);

    /** Stands in for an operand that a rank does not have. */
    public static final Region NONE = new Region(MemorySegment.NULL, null, false, true);

    /** Stands in for the array of a read-only segment, which hides it. */
    private static final Object HIDDEN = new Object();

    private static final Class<?> AUTOMATIC_SCOPE = Arena.ofAuto().scope().getClass();
    private static final Class<?> GLOBAL_SCOPE = Arena.global().scope().getClass();

    private static final boolean CLASSES_TELL_SCOPES_APART = classesTellScopesApart();
    private static final Thread ANOTHER_THREAD = new Thread(null, null, "jccl-never-started", 0, false);

    private final MemorySegment segment;

    /** Null for native memory. */
    private final @Nullable Object array;

    /** An address, or an offset into the array. */
    private final long start;

    private final long bytes;

    private final boolean readOnly;
    private final boolean closable;
    private final boolean shared;
    private final boolean addressable;

    private final @Nullable Pieces pieces;

    /** What {@link #unattended} gave. A race merely makes it twice. */
    private @Nullable Region checked;

    private Region(Pieces pieces) {
        this.pieces = pieces;
        this.segment = MemorySegment.NULL;
        this.array = null;
        this.start = 0;
        this.bytes = pieces.bytes;
        this.readOnly = pieces.readOnly;
        this.closable = !pieces.arenas.isEmpty();
        this.shared = false;
        this.addressable = false;
    }

    private Region(MemorySegment segment, @Nullable Object array, boolean closable, boolean addressable) {
        this.pieces = null;
        this.segment = segment;
        this.array = array;
        this.start = segment.address();
        this.bytes = segment.byteSize();

        this.readOnly = segment.isReadOnly();
        this.closable = closable;
        this.shared = closable && segment.isAccessibleBy(ANOTHER_THREAD);
        this.addressable = addressable;
    }

    /** For an owner who waits while it is used, under a {@link Pin} if it {@link #isShared}. */
    public static Region of(MemorySegment segment) {
        return segment.isNative()
                ? new Region(segment, null, canBeClosed(segment), true)
                : ofArray(segment.heapBase().orElse(HIDDEN), segment);
    }

    public static Region of(Pieces pieces) {
        return new Region(pieces);
    }

    /** {@code segment} lies in {@code array}. */
    public static Region ofArray(Object array, MemorySegment segment) {
        return new Region(segment, array, false, false);
    }

    /** The same memory, reached by checked copies if its arena could be closed meanwhile. */
    public Region unattended() {
        if (!closable || !addressable) {
            return this;
        }
        Region made = checked;
        if (made == null) {
            made = new Region(segment, null, true, false);
            checked = made;
        }
        return made;
    }

    public Region slice(long offsetBytes, long length) {
        if (pieces != null) {
            return length == 0 ? NONE : length == bytes ? this : pieces.slice(offsetBytes, length);
        }
        return new Region(segment.asSlice(offsetBytes, length), array, closable, addressable);
    }

    public boolean isContiguous() {
        return pieces == null;
    }

    /** How deeply layouts are nested in it. */
    public int depth() {
        return pieces == null ? 0 : pieces.depth;
    }

    /** Whether it names some byte twice. */
    public boolean repeats() {
        return pieces != null && pieces.repeats();
    }

    /** Whether each of its runs holds whole elements of this size. */
    public boolean isMadeOf(int elementBytes) {
        return pieces == null ? bytes % elementBytes == 0 : pieces.isMadeOf(elementBytes);
    }

    /** One stretch of it for each arena that can be closed. */
    public List<Region> arenas() {
        return pieces != null ? pieces.arenas : closable ? List.of(this) : List.of();
    }

    /** Adds the memory that it names, in order. */
    public void addTo(List<Placement> placements) {
        if (pieces != null) {
            pieces.addTo(placements);
        } else if (bytes > 0) {
            placements.add(new Placement(this));
        }
    }

    /** Only of one that is contiguous. */
    public MemorySegment segment() {
        return segment;
    }

    public long bytes() {
        return bytes;
    }

    public boolean isReadOnly() {
        return readOnly;
    }

    /** Whether it has an arena that can be closed. Only such an arena can be confined. */
    public boolean isClosable() {
        return closable;
    }

    /** Whether any thread can close its arena. */
    public boolean isShared() {
        return shared;
    }

    public boolean isAddressable() {
        return addressable;
    }

    /** Whether a checked copy could find its arena closed. */
    public boolean mayVanish() {
        return closable && !addressable;
    }

    public boolean isAlive() {
        return !closable
                || (pieces == null
                        ? segment.scope().isAlive()
                        : pieces.arenas.stream().allMatch(Region::isAlive));
    }

    /** The address of a byte of a contiguous region. As in a segment, that of an array is its offset in the array. */
    public long address(long offsetBytes) {
        return start + offsetBytes;
    }

    /** Whether it is contiguous, in an array of this class. */
    public boolean liesIn(Class<?> arrayClass) {
        return array != null && array.getClass() == arrayClass;
    }

    /** Whether a byte of this region and one of another are known to be the same byte of one array. */
    @SuppressWarnings("ReferenceEquality")
    public boolean coincides(long offsetBytes, Region other, long otherOffsetBytes) {
        return array == other.array
                && array != null
                && !hidesArray()
                && address(offsetBytes) == other.address(otherOffsetBytes);
    }

    @SuppressWarnings("ReferenceEquality")
    public boolean overlaps(Region other) {
        if (pieces != null || other.pieces != null) {
            return bytes > 0 && other.bytes > 0 && overlapsInPieces(other);
        } else if (other.start >= start + bytes
                || start >= other.start + other.bytes
                || bytes == 0
                || other.bytes == 0) {
            return false;
        }
        return (hidesArray() || other.hidesArray())
                ? segment.asOverlappingSlice(other.segment).isPresent()
                : array == other.array;
    }

    /** Whether a region that overlaps this one is exactly its stretch from this offset, and built the same way. */
    public boolean holdsAt(long offsetBytes, Region overlapping) {
        if (pieces == null && overlapping.pieces == null) {
            return overlapping.start - start == offsetBytes;
        } else if (overlapping.bytes > bytes - offsetBytes) {
            return false;
        }
        return slice(offsetBytes, overlapping.bytes).coverage().isSameAs(overlapping.coverage());
    }

    /** Eight bytes. A scalar's array is read as an array, which is quick even before the JIT has come by. */
    public long getWord(long offsetBytes) {
        if (array instanceof long[] words && ((start + offsetBytes) & 7) == 0) {
            return words[(int) ((start + offsetBytes) >>> 3)];
        }
        return addressable ? RawMemory.getLong(start + offsetBytes) : getCheckedWord(offsetBytes);
    }

    public void putWord(long offsetBytes, long word) {
        if (array instanceof long[] words && ((start + offsetBytes) & 7) == 0) {
            words[(int) ((start + offsetBytes) >>> 3)] = word;
        } else if (addressable) {
            RawMemory.putLong(start + offsetBytes, word);
        } else {
            putCheckedWord(offsetBytes, word);
        }
    }

    public static void copy(Region from, long fromOffset, Region to, long toOffset, long bytes) {
        if (to.addressable) {
            from.copyTo(fromOffset, to.start + toOffset, bytes);
        } else if (from.addressable) {
            to.copyFrom(from.start + fromOffset, toOffset, bytes);
        } else if (from.pieces != null) {
            from.pieces.copy(fromOffset, to, toOffset, bytes, true);
        } else if (to.pieces != null) {
            to.pieces.copy(toOffset, from, fromOffset, bytes, false);
        } else if (!ArrayCopies.tryBetween(from, fromOffset, to, toOffset, bytes)) {
            checkedCopy(from.segment, fromOffset, to.segment, toOffset, bytes);
        }
    }

    public void copyTo(long offsetBytes, long address, long length) {
        if (addressable) {
            RawMemory.copy(start + offsetBytes, address, length);
        } else if (pieces != null) {
            pieces.copy(offsetBytes, ADDRESSES, address, length, true);
        } else {
            checkedCopy(segment, offsetBytes, RawMemory.ALL, address, length);
        }
    }

    public void copyFrom(long address, long offsetBytes, long length) {
        if (addressable) {
            RawMemory.copy(address, start + offsetBytes, length);
        } else if (pieces != null) {
            pieces.copy(offsetBytes, ADDRESSES, address, length, false);
        } else {
            checkedCopy(RawMemory.ALL, address, segment, offsetBytes, length);
        }
    }

    /** Null for native memory, and for pieces. */
    public @Nullable Object array() {
        return array;
    }

    @SuppressWarnings("ReferenceEquality")
    boolean hidesArray() {
        return array == HIDDEN;
    }

    long start() {
        return start;
    }

    /** The simplest region that is known to have all of its memory. */
    Region within() {
        Region whole = pieces == null ? null : pieces.within();
        return whole == null ? this : whole;
    }

    @Nullable
    Pieces pieces() {
        return pieces;
    }

    private Coverage coverage() {
        return pieces != null ? pieces.coverage() : new Coverage(List.of(new Placement(this)));
    }

    /** Mostly the regions that they were cut from are apart already. */
    @SuppressWarnings("ReferenceEquality")
    private boolean overlapsInPieces(Region other) {
        Region whole = within();
        Region otherWhole = other.within();
        if ((whole != this || otherWhole != other) && !whole.overlaps(otherWhole)) {
            return false;
        } else if (pieces == null) {
            return other.coverage().overlaps(this);
        }
        return other.pieces == null ? coverage().overlaps(other) : coverage().overlaps(other.coverage());
    }

    /** A word may lie across pieces. */
    private long exchangeWord(long offsetBytes, long word, boolean reads) {
        long[] words = {word};
        Pieces.copyBetween(this, offsetBytes, ofArray(words, MemorySegment.ofArray(words)), 0, Long.BYTES, reads);
        return words[0];
    }

    private long getCheckedWord(long offsetBytes) {
        if (pieces != null) {
            return exchangeWord(offsetBytes, 0, true);
        }
        try {
            return segment.get(ValueLayout.JAVA_LONG_UNALIGNED, offsetBytes);
        } catch (IllegalStateException closed) {
            throw new MemoryGoneException(closed);
        }
    }

    private void putCheckedWord(long offsetBytes, long word) {
        if (pieces != null) {
            exchangeWord(offsetBytes, word, false);
            return;
        }
        try {
            segment.set(ValueLayout.JAVA_LONG_UNALIGNED, offsetBytes, word);
        } catch (IllegalStateException closed) {
            throw new MemoryGoneException(closed);
        }
    }

    private static void checkedCopy(MemorySegment from, long fromOffset, MemorySegment to, long toOffset, long bytes) {
        try {
            // An empty block may lie anywhere, even past the end.
            if (bytes > 0) {
                RawMemory.copy(from, fromOffset, to, toOffset, bytes);
            }
        } catch (IllegalStateException closed) {
            throw new MemoryGoneException(closed);
        }
    }

    // No public method says whether a scope can be closed,
    // but its class does. A direct buffer's is a kind of global scope.
    private static boolean canBeClosed(MemorySegment memory) {
        return !CLASSES_TELL_SCOPES_APART || (!GLOBAL_SCOPE.isInstance(memory.scope()) && !isAutomatic(memory.scope()));
    }

    /** The JDK does not promise that they do. On one where they did not, all native memory would be treated as closable. */
    @SuppressWarnings("MustBeClosedChecker") // They hold no memory.
    private static boolean classesTellScopesApart() {
        for (Arena closable : new Arena[] {Arena.ofConfined(), Arena.ofShared()}) {
            if (GLOBAL_SCOPE.isInstance(closable.scope()) || isAutomatic(closable.scope())) {
                return false;
            }
        }
        return true;
    }

    /** Whether it is the garbage collector that ends the scope. */
    public static boolean isAutomatic(MemorySegment.Scope scope) {
        return AUTOMATIC_SCOPE.isInstance(scope);
    }
}
