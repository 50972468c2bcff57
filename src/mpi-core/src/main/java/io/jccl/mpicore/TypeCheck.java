package io.jccl.mpicore;

import io.jccl.api.DataType;
import io.jccl.api.Operations;
import io.jccl.api.Request;
import io.jccl.api.Span;
import java.util.function.IntFunction;

/**
 * Runs a collective whose blocks may differ in type. Only a block's two ends must agree, and an empty one has no type at all,
 * whereas jccl's collectives have one type. So the data travels as bytes, and a second collective brings each block's type.
 */
record TypeCheck(Translation call) {
    private static final DataType[] TYPES = DataType.values();

    /** One collective, written so that it can run on either the blocking or the async operations. */
    interface Step {
        Object on(Operations<?> operations);
    }

    /** {@code expected} counts only on the root. */
    void gather(Step data, DataType sent, DataType expected, int root) {
        byte[] codes = new byte[call.comm.rank == root ? call.comm.worldRanks.length : 0];
        run(data, on -> on.gather(Span.of(new byte[] {(byte) sent.ordinal()}), Span.of(codes), root));
        call.afterwards(() -> check(codes, _ -> expected));
    }

    /** {@code sent} counts only on the root. */
    void scatter(Step data, DataType sent, DataType expected, int root) {
        byte[] code = {(byte) sent.ordinal()};
        run(data, on -> on.broadcast(Span.of(code), root));
        call.afterwards(() -> check(root, TYPES[code[0]], expected));
    }

    void allToAll(Step data, DataType[] sent, DataType[] expected) {
        byte[] own = new byte[call.comm.worldRanks.length];
        byte[] codes = new byte[own.length];
        for (int rank = 0; rank < own.length; rank++) {
            own[rank] = (byte) sent[rank].ordinal();
        }
        Step types = on -> on.allToAll(Span.of(own), Span.of(codes));
        if (call.waits && !call.copiesInput) {
            // The data and the types travel at the same time, which saves a round trip. If async() refuses confined
            // memory, the call is retried and takes the other branch.
            Request moved = (Request) data.on(call.comm.communicator().async());
            try {
                types.on(call.operations());
            } finally {
                moved.await();
            }
        } else {
            run(data, types);
        }
        call.afterwards(() -> check(codes, rank -> expected[rank]));
    }

    /** Throws unless the types agree. A type of one byte matches any other. */
    static void check(int source, DataType sent, DataType expected) {
        if (sent != expected && sent.byteSize() > 1 && expected.byteSize() > 1) {
            throw new Fault(
                    ErrorClass.NOT_SAME,
                    "rank " + source + " sends " + sent + ", and its block is received as " + expected
                            + "; MPI wants sendtype and recvtype to be built on the same basic types");
        }
    }

    private static void check(byte[] codes, IntFunction<DataType> expected) {
        for (int rank = 0; rank < codes.length; rank++) {
            check(rank, TYPES[codes[rank]], expected.apply(rank));
        }
    }

    private void run(Step data, Step types) {
        Object first = data.on(call.operations());
        Object second = types.on(call.operations());
        if (!call.waits) {
            call.first = (Request) first;
            call.second = (Request) second;
        }
    }
}
