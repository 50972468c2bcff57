package mpi;

import io.jccl.mpicore.CommBacking;
import io.jccl.mpicore.ErrorClass;
import io.jccl.mpicore.Fault;
import io.jccl.mpicore.RequestBacking;
import io.jccl.mpicore.Translation;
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
        backing = Errors.CALLS.get(owner == null ? MPI.COMM_WORLD.backing : owner, own -> {
            if (starter == null || backing != null) {
                throw new Fault(
                        ErrorClass.REQUEST, "the request has been freed, or its last start has not been waited for");
            }
            Translation call = new Translation(own, false);
            starter.accept(call);
            return new RequestBacking(call);
        });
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
