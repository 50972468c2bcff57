package mpi;

import io.jccl.mpicore.CommBacking;
import io.jccl.mpicore.Messages;
import org.jspecify.annotations.Nullable;

/** What a receive or probe found. */
public class Status {
    public int source = Numbers.ANY;
    public int tag = Numbers.ANY;

    /** Its request's place in the array that was waited on or tested. */
    public int index;

    /** MPJ Express's fields for {@link #Get_count} and {@link #Get_elements} of the datatype that was received. After a probe, both count array elements. */
    public int count, numEls;

    boolean cancelled;

    private long bytes;

    /** The empty status, of anything that is not a receive. */
    public Status() {}

    Status(io.jccl.api.Status found, @Nullable Datatype received) {
        source = Numbers.peerOfJccl(found.source());
        tag = found.tag() < 0 ? Numbers.ANY : found.tag();
        bytes = found.byteSize();
        if (received != null) {
            count = Numbers.ofCount(Datatype.mapOf(received).countIn(bytes));
            numEls = Numbers.ofCount(received.base().map.countIn(bytes));
        }
    }

    static Status probed(CommBacking comm, io.jccl.api.Status found) {
        Status status = new Status(found, null);
        status.count = Numbers.ofCount(Messages.elementsIn(comm, found));
        status.numEls = status.count;
        return status;
    }

    /** {@return the message's length in this type, or {@link MPI#UNDEFINED} if that is not a whole number} */
    public int Get_count(Datatype datatype) throws MPIException {
        return Errors.CALLS.local(() -> Numbers.ofCount(Datatype.mapOf(datatype).countIn(bytes)));
    }

    /** {@return the message's length in this type's base type, or {@link MPI#UNDEFINED}} */
    public int Get_elements(Datatype datatype) throws MPIException {
        return Errors.CALLS.local(
                () -> Numbers.ofCount(Datatype.mapOf(datatype).signature.elementsIn(bytes)));
    }

    public boolean Test_cancelled() throws MPIException {
        return cancelled;
    }

    /** Does nothing: the garbage collector frees it. */
    public void free() {}

    Status at(int place) {
        index = place;
        return this;
    }
}
