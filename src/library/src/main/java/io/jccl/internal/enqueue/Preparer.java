package io.jccl.internal.enqueue;

import io.jccl.api.Grid;
import io.jccl.api.Prepared;
import io.jccl.api.Request;
import io.jccl.api.Span;
import io.jccl.api.Stencil;
import io.jccl.internal.channel.Call;
import io.jccl.internal.channel.CallOrigin;
import io.jccl.internal.channel.CompiledCall;
import io.jccl.internal.channel.Faces;
import io.jccl.internal.channel.Signature;
import io.jccl.internal.engine.Engine;
import io.jccl.internal.engine.PendingRequest;
import io.jccl.internal.engine.Startable;
import io.jccl.internal.operation.Label;
import io.jccl.internal.operation.Operation;
import io.jccl.internal.reduce.Operator;
import io.jccl.internal.schedule.Collective;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Calls that are checked and compiled now, and started any number of times later. */
public final class Preparer extends Deferred<Prepared> {
    public Preparer(Engine engine, CallCache cache, Label label) {
        super(engine, cache, CallOrigin.PLAIN, label, false, true);
    }

    /** A halo is an alltoall of faces, with a block for each neighbour instead of each rank. */
    public Prepared halo(Grid grid, Span field, int[] shape, int width, Stencil stencil) {
        Halo halo = new Halo(
                grid, cache.rank(), cache.ranks(), Arguments.writable(field, "field", false), shape, width, stencil);
        long signature = Signature.of(Collective.ALL_TO_ALL, CallOrigin.HALO, true, field.type(), Operator.SUM, 0);
        CompiledCall compiled = cache.compiler().compileForNeighbours(signature, halo.neighbours, halo.digest);
        Call call = new Call(compiled, true);
        call.faces = new Faces(Arrays.toString(shape), halo.faceShapes, halo.ghostShapes);
        return accept(bind(
                call,
                compiled,
                Operator.SUM,
                0,
                memoryOf(halo.faces),
                halo.faceBlocks,
                memoryOf(halo.ghosts),
                halo.ghostBlocks));
    }

    @Override
    Prepared accept(Operation<?> operation) {
        engine.checkOpen();
        return new Repeatable(operation);
    }

    /** It owns its operation. Each start has only a request of its own, which keeps that start's outcome. */
    private final class Repeatable implements Prepared, Startable {
        /** Null once it is closed. */
        private @Nullable Operation<?> bound;

        private @Nullable PendingRequest latest;

        Repeatable(Operation<?> operation) {
            this.bound = operation;
        }

        @Override
        public void checkStartable() {
            Operation<?> operation = idleOperation();
            engine.checkOpen();
            engine.checkAdmissible(operation);
        }

        @Override
        public synchronized List<PendingRequest> drafts() {
            return bound == null ? List.of() : List.of(new PendingRequest(engine, bound));
        }

        @Override
        public Request start() {
            PendingRequest request = nextRequest();
            log(request.operation());
            try {
                engine.start(request);
            } catch (RuntimeException refused) {
                request.finish(null);
                throw refused;
            }
            return request;
        }

        @Override
        public void close() {
            Operation<?> operation;
            PendingRequest last;
            synchronized (this) {
                operation = bound;
                last = latest;
                bound = null;
            }
            if (operation != null) {
                engine.locked(() -> {
                    operation.repeats = false;
                    if (last == null || last.isDone()) {
                        operation.unbind();
                    }
                    return true;
                });
            }
        }

        private synchronized PendingRequest nextRequest() {
            latest = new PendingRequest(engine, idleOperation());
            return latest;
        }

        private synchronized Operation<?> idleOperation() {
            if (bound == null) {
                throw new IllegalStateException("this prepared operation is closed; prepare it again");
            } else if (!bound.isMemoryAlive()) {
                throw new IllegalStateException(
                        "the arena of this prepared operation is closed; keep it open between starts");
            } else if (latest != null && !latest.isDone()) {
                throw new IllegalStateException(
                        "the last start of this prepared operation has not finished; await its request first");
            }
            return bound;
        }
    }
}
