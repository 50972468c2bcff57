package io.jccl.internal.reduce;

/** What each built-in operation does to two elements. The JIT folds the tests wherever the operation is a constant. */
@SuppressWarnings("IfChainToSwitch") // It would not fold a switch on an enum.
final class Elements {
    private Elements() {}

    static float ofFloats(Operator.Kind kind, float a, float b) {
        if (kind == Operator.Kind.MIN || kind == Operator.Kind.MAX) {
            return kind == Operator.Kind.MIN ? Math.min(a, b) : Math.max(a, b);
        }
        return kind == Operator.Kind.PROD ? a * b : a + b;
    }

    static double ofDoubles(Operator.Kind kind, double a, double b) {
        if (kind == Operator.Kind.MIN || kind == Operator.Kind.MAX) {
            return kind == Operator.Kind.MIN ? Math.min(a, b) : Math.max(a, b);
        }
        return kind == Operator.Kind.PROD ? a * b : a + b;
    }

    /** Serves narrower integers too, because sign extension preserves their unsigned order. */
    static int ofInts(Operator.Kind kind, boolean unsigned, int a, int b) {
        if (kind == Operator.Kind.MIN || kind == Operator.Kind.MAX) {
            int flip = unsigned ? Integer.MIN_VALUE : 0;
            return flip ^ (kind == Operator.Kind.MIN ? Math.min(a ^ flip, b ^ flip) : Math.max(a ^ flip, b ^ flip));
        } else if (kind == Operator.Kind.PROD) {
            return a * b;
        } else if (kind == Operator.Kind.AND || kind == Operator.Kind.OR) {
            return kind == Operator.Kind.AND ? a & b : a | b;
        }
        return kind == Operator.Kind.XOR ? a ^ b : a + b;
    }

    /** {@code MIN} or {@code MAX} of the integers of so many {@code bits} that lie side by side in an int. */
    static int extremesOfLanes(Operator.Kind kind, boolean unsigned, int bits, int a, int b) {
        int tops = bits == Byte.SIZE ? 0x80808080 : 0x80008000;
        int different = a ^ b;
        // A lane's top bit tells whether a >= b: by the lower bits, unless the operands' own top bits differ.
        int byLowerBits = (a | tops) - (b & ~tops);
        int atLeast = (byLowerBits ^ ((byLowerBits ^ (unsigned ? a : b)) & different)) & tops;
        int lanes = (atLeast << 1) - (atLeast >>> (bits - 1));
        return (kind == Operator.Kind.MIN ? a : b) ^ (different & lanes);
    }

    static long ofLongs(Operator.Kind kind, boolean unsigned, long a, long b) {
        if (kind == Operator.Kind.MIN || kind == Operator.Kind.MAX) {
            long flip = unsigned ? Long.MIN_VALUE : 0;
            return flip ^ (kind == Operator.Kind.MIN ? Math.min(a ^ flip, b ^ flip) : Math.max(a ^ flip, b ^ flip));
        } else if (kind == Operator.Kind.PROD) {
            return a * b;
        } else if (kind == Operator.Kind.AND || kind == Operator.Kind.OR) {
            return kind == Operator.Kind.AND ? a & b : a | b;
        }
        return kind == Operator.Kind.XOR ? a ^ b : a + b;
    }
}
