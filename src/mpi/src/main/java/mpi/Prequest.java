package mpi;

import io.jccl.api.JcclException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A send or receive that can be started again and again. It stays until it is freed. */
public final class Prequest extends Request {
    private @Nullable CommBacking owner;
    private @Nullable Consumer<Translation> starter;

    /** One with nothing to start. */
    protected Prequest(long handle) {
        super(handle);
    }

    Prequest(CommBacking owner, Consumer<Translation> starter) {
        super(ACTIVE);
        this.owner = owner;
        this.starter = starter;

        owner.retain();
    }

    public void start() throws MPIException {
        MPI.check();
        CommBacking state = owner;
        try {
            if (state == null || starter == null || isActive(this)) {
                throw new Fault(
                        MPI.ERR_REQUEST, "the request has been freed, or its last start has not been waited for");
            }
            Translation call = new Translation(state, false);
            starter.accept(call);
            begin(call);
        } catch (Fault | JcclException | IllegalArgumentException | IllegalStateException thrown) {
            throw Errors.handle(state == null ? Errors.stateOf(MPI.COMM_WORLD) : state, thrown);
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
        starter = null;
    }
}
