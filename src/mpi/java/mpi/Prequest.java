package mpi;

import io.jccl.api.JcclException;
import io.jccl.api.Prepared;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A send or receive that can be started again and again. It stays until it is freed. */
public final class Prequest extends Request {
    private @Nullable CommState owner;
    private @Nullable Prepared prepared;
    private boolean isReceive;

    /** One with nothing to start. */
    protected Prequest(long handle) {
        super(handle);
    }

    Prequest(CommState owner, Prepared prepared, boolean isReceive) {
        super(ACTIVE);
        this.owner = owner;
        this.prepared = prepared;
        this.isReceive = isReceive;
        owner.retain();
    }

    public void start() throws MPIException {
        MPI.check();
        CommState state = owner;
        try {
            if (state == null || prepared == null || isActive(this)) {
                throw new Fault(
                        MPI.ERR_REQUEST, "the request has been freed, or its last start has not been waited for");
            }
            begin(state, List.of(prepared.start()), isReceive);
        } catch (Fault | JcclException thrown) {
            throw Errors.handle(state == null ? MPI.COMM_WORLD.getErrhandler() : state.handler, thrown);
        }
    }

    public static void startAll(Prequest[] requests) throws MPIException {
        for (Prequest request : requests) {
            request.start();
        }
    }

    @Override
    boolean isPersistent() {
        return true;
    }

    @Override
    void onFree() {
        if (owner != null) {
            owner.release();
        }
        owner = null;
        prepared = null;
    }
}
