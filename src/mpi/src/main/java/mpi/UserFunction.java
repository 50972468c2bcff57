package mpi;

import io.jccl.api.Span;
import io.jccl.mpicore.Basic;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The body of a user's {@link Op}. A subclass overrides one of the two methods. Any thread may call it. */
public abstract class UserFunction {
    /** Stores {@code inVec ∘ inOutVec} in {@code inOutVec}. They are arrays of the type that the datatype is built on. */
    public void call(Object inVec, Object inOutVec, int count, Datatype datatype) throws MPIException {
        throw new UnsupportedOperationException(
                getClass().getName() + " overrides neither call method of UserFunction");
    }

    /** The same on buffers. Unless it is overridden, it copies them to arrays for the other. */
    public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype) throws MPIException {
        int length = inOut.capacity() / datatype.baseSize;
        Object inVec = arrayOf(datatype, in, length);
        Object inOutVec = arrayOf(datatype, inOut, length);
        call(inVec, inOutVec, count, datatype);
        bytesOf(inOutVec, datatype, length).copyTo(bytesOf(inOut, datatype, length));
    }

    private static Object arrayOf(Datatype type, ByteBuffer content, int length) {
        Object array = Datatype.basicOf(type.baseType).newArray(length);
        bytesOf(content, type, length).copyTo(bytesOf(array, type, length));

        return array;
    }

    private static Span bytesOf(@Nullable Object buffer, Datatype type, int length) {
        return Basic.BYTE.map.spanOf(buffer, 0, length * type.baseSize);
    }
}
