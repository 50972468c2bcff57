package io.jccl.internal.channel;

import io.jccl.api.Blocks;
import io.jccl.api.DataType;
import io.jccl.internal.reduce.Operator;
import io.jccl.internal.schedule.Collective;

/** What ranks must agree on about a call, the count aside, packed exactly into one word of its header. */
public final class Signature {
    private static final int ORIGIN_SHIFT = 4;
    private static final int VARIES_SHIFT = 8;
    private static final int TYPE_SHIFT = 9;
    private static final int OP_SHIFT = 13;
    private static final int RECORD_SHIFT = 17;
    private static final int ROOT_SHIFT = 41;

    public static final int METHODS = 1 << TYPE_SHIFT;

    private static final int RECORD_MASK = (1 << (ROOT_SHIFT - RECORD_SHIFT)) - 1;
    /** A built-in op has no records, so their field says whether floats travel as the signature's type. */
    private static final int NARROWED = 1;

    private static final int NIBBLE = 15;

    private static final Collective[] COLLECTIVES = Collective.values();
    private static final CallOrigin[] ORIGINS = CallOrigin.values();
    private static final DataType[] TYPES = DataType.values();
    private static final Operator.Kind[] OPS = Operator.Kind.values();

    private Signature() {}

    /** A collective with no op passes {@code SUM}, and one with no root, 0. {@code varies} marks a {@code V} form. */
    public static long of(
            Collective collective, CallOrigin origin, boolean varies, DataType type, Operator op, int root) {
        return collective.ordinal()
                | (long) origin.ordinal() << ORIGIN_SHIFT
                | (varies ? 1L : 0L) << VARIES_SHIFT
                | (long) type.ordinal() << TYPE_SHIFT
                | (long) op.kind().ordinal() << OP_SHIFT
                | (op.wire() != null ? NARROWED : op.recordLength() - 1L) << RECORD_SHIFT
                | (long) root << ROOT_SHIFT;
    }

    public static Collective collective(long signature) {
        return COLLECTIVES[(int) signature & NIBBLE];
    }

    public static CallOrigin origin(long signature) {
        return ORIGINS[(int) (signature >>> ORIGIN_SHIFT) & NIBBLE];
    }

    public static boolean varies(long signature) {
        return (signature >>> VARIES_SHIFT & 1) != 0;
    }

    /** Whether only the two ranks of a pair know its count, which then goes in that pair's header. */
    public static boolean isPaired(long signature) {
        Collective collective = collective(signature);
        return varies(signature) && collective != Collective.ALL_GATHER && collective != Collective.REDUCE_SCATTER;
    }

    public static DataType type(long signature) {
        return TYPES[(int) (signature >>> TYPE_SHIFT) & NIBBLE];
    }

    public static int root(long signature) {
        return collective(signature).hasRoot() ? (int) (signature >>> ROOT_SHIFT) : 0;
    }

    /** For a {@code V} form with no root, whose field says instead how often the mean block doubles within the longest. */
    public static long withSkew(long signature, Blocks blocks) {
        long total = 0;
        for (int rank = 0; rank < blocks.ranks(); rank++) {
            total += blocks.count(rank);
        }
        long ratio = Call.longest(blocks) / Math.max(1, Math.ceilDiv(total, blocks.ranks()));
        return signature | (long) (Long.SIZE - 1 - Long.numberOfLeadingZeros(Math.max(1, ratio))) << ROOT_SHIFT;
    }

    public static int skew(long signature) {
        return collective(signature).hasRoot() ? 0 : (int) (signature >>> ROOT_SHIFT);
    }

    /** The part of a signature on which {@link #method} depends. It is below {@link #METHODS}. */
    public static int methodIndex(long signature) {
        return (int) signature & (METHODS - 1);
    }

    /** The name of the method that the program called, such as {@code allGatherV}. */
    public static String method(long signature) {
        return switch (origin(signature)) {
            case PLAIN -> collective(signature).method() + (varies(signature) ? "V" : "");
            case BYTES, SEQUEL -> collective(signature).method() + "Bytes";
            case INIT -> "init";
            case DUPLICATE -> "duplicate";
            case SPLIT -> "split";
            case SPLIT_BY_HOST -> "splitByHost";
            case ALLOCATE_SHARED -> "allocateShared";
            case COUNTER -> "counter";
            case ALLOCATE -> "allocate";
            case EXECUTE -> "execute";
            case HALO -> "halo";
            case EXCHANGE -> "exchange";
            case REDUCE_VALUES -> "allReduce of values";
        };
    }

    /** The call as a user would know it, such as {@code reduce(8 FLOAT32, SUM, root 1)}. */
    public static String describe(long signature, long count, int ranks) {
        Collective collective = collective(signature);
        String root = collective.hasRoot() ? "root " + root(signature) : "";
        return switch (origin(signature)) {
            case PLAIN ->
                collective.method() + (varies(signature) ? "V(" : "(") + arguments(signature, count, ranks)
                        + (root.isEmpty() ? "" : ", " + root) + ")";
            case BYTES, SEQUEL ->
                collective == Collective.BARRIER
                        ? "the second half of a split() or an exchange()"
                        : collective.method() + "Bytes(" + root + ")";
            case INIT -> "Jccl.init()";
            case DUPLICATE -> "duplicate()";
            case SPLIT -> "split()";
            case EXECUTE -> "execute(a plan, on chunks of " + count + " " + type(signature) + ")";
            case ALLOCATE -> "allocate()";
            case ALLOCATE_SHARED -> "allocateShared()";
            case COUNTER -> "counter()";
            case HALO -> "a halo of " + type(signature);
            case EXCHANGE -> "exchange() of values";
            case REDUCE_VALUES -> "allReduce() of values";
            case SPLIT_BY_HOST -> "splitByHost()";
        };
    }

    private static String arguments(long signature, long count, int ranks) {
        Collective collective = collective(signature);
        if (collective == Collective.BARRIER) {
            return "";
        }
        int records = (int) (signature >>> RECORD_SHIFT) & RECORD_MASK;
        Operator.Kind op = OPS[(int) (signature >>> OP_SHIFT) & NIBBLE];
        boolean narrowed = records == NARROWED && (op == Operator.Kind.SUM || op == Operator.Kind.AVG);
        String data = count + " " + (narrowed ? DataType.FLOAT32 : type(signature));
        if (varies(signature)) {
            data = isPaired(signature) ? type(signature).name() : "up to " + data + " a rank";
        } else if (collective.hasBlocks()) {
            data += " a rank, " + count * ranks + " in all";
        }
        return collective.reduces()
                ? data + ", " + Operator.describe(op, records + 1) + (narrowed ? " via " + type(signature) : "")
                : data;
    }
}
