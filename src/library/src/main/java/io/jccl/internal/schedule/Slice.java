package io.jccl.internal.schedule;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive chunks of one area.
 *
 * @param like for scratch, the slice of the user's data that it stands in for. Chunks differ in length at the end of
 *     a vector and in {@code V} forms; scratch with no {@code like} holds whole, padded chunks.
 */
public record Slice(
        Area area, int index, int width, @Nullable Slice like) {
    /** What a message carries when its arrival is all that matters. */
    public static final Slice NOTHING = packed(0, 0);

    public static final Slice INCOMING = new Slice(Area.INCOMING, 0, 0, null);

    public static Slice input(int index) {
        return input(index, 1);
    }

    public static Slice input(int index, int width) {
        return new Slice(Area.INPUT, index, width, null);
    }

    public static Slice output(int index) {
        return output(index, 1);
    }

    public static Slice output(int index, int width) {
        return new Slice(Area.OUTPUT, index, width, null);
    }

    public static Slice scratch(int index, Slice like) {
        return new Slice(Area.SCRATCH, index, like.width, like.extent());
    }

    public static Slice packed(int index, int width) {
        return new Slice(Area.SCRATCH, index, width, null);
    }

    /** Some of this slice's chunks. */
    public Slice part(int first, int chunks) {
        return new Slice(area, index + first, chunks, like == null ? null : like.part(first, chunks));
    }

    /** Part number {@code part}, when this slice is cut into {@code parts} equal parts. */
    public Slice share(int part, int parts) {
        return part(part * (width / parts), width / parts);
    }

    /** The slice that determines this one's length: {@code like} if there is one, and otherwise itself. */
    public Slice extent() {
        return like == null ? this : like;
    }

    @Override
    public String toString() {
        return area.name().toLowerCase(Locale.ROOT) + "[" + index + (width == 1 ? "" : "+" + width) + "]";
    }
}
