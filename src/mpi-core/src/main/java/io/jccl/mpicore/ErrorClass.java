package io.jccl.mpicore;

import io.jccl.api.JcclException;
import io.jccl.api.MismatchException;
import io.jccl.api.TruncationException;
import io.jccl.api.WrongTypeException;

/** The classes of error that a call can have. Their codes are Open MPI's, and are also the job's exit status. */
public enum ErrorClass {
    BUFFER(1),
    COUNT(2),
    TYPE(3),
    TAG(4),
    COMM(5),
    RANK(6),
    REQUEST(7),
    ROOT(8),
    GROUP(9),
    OP(10),
    TOPOLOGY(11),
    DIMS(12),
    ARG(13),
    TRUNCATE(15),
    OTHER(16),
    INFO_KEY(31),
    INFO_NOKEY(32),
    INFO_VALUE(33),
    INFO(34),
    KEYVAL(36),
    NOT_SAME(40),
    UNSUPPORTED_OPERATION(52);

    public final int code;

    ErrorClass(int code) {
        this.code = code;
    }

    static ErrorClass of(RuntimeException thrown) {
        return switch (thrown) {
            case Fault fault -> fault.errorClass;
            case MismatchException _ -> NOT_SAME;
            case TruncationException _ -> TRUNCATE;
            case WrongTypeException _ -> TYPE;
            case JcclException _ -> OTHER;
            case IllegalStateException _ -> REQUEST;
            default -> ARG;
        };
    }
}
