package mpi;

import io.jccl.mpicore.ErrorClass;
import io.jccl.mpicore.Fault;
import io.jccl.mpicore.RequestBacking;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A send or receive that can be started again and again. */
public class Prequest extends Request {
    private final Supplier<RequestBacking> starter;

    Prequest(Supplier<RequestBacking> starter, @Nullable Datatype received) {
        super(null, received);
        this.starter = starter;
    }

    /** A receive must have been waited for since its last start. A send need not. */
    public void Start() throws MPIException {
        RequestBacking active = backing;
        if (active != null && active.receives) {
            throw Errors.CALLS.handle(
                    active.comm, new Fault(ErrorClass.REQUEST, "the receive's last start has not been waited for"));
        }
        Free();
        backing = starter.get();
    }

    public static void Startall(Prequest[] requests) throws MPIException {
        for (Prequest request : requests) {
            if (request != null) {
                request.Start();
            }
        }
    }
}
