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
        private volatile @Nullable Operation<?> bound;

        /** Changes under the engine's lock. */
        private volatile @Nullable PendingRequest latest;

        @Override
        public void checkStartable() {
            Operation<?> operation = operation();
            engine.checkOpen();
            if (isRunning()) {
                throw unfinished();
            }
            engine.checkAdmissible(operation);
        }

        @Override
        public List<PendingRequest> drafts() {
            Operation<?> operation = bound;
            return operation == null ? List.of() : List.of(new PendingRequest(engine, operation));
        }

        private boolean isRunning() {
            PendingRequest request = latest;
            return request != null && !request.isDone();
        }

        private static IllegalStateException unfinished() {
            return new IllegalStateException(
                    "the last start of this prepared operation has not finished; await its request first");
        }

        private static IllegalStateException closed() {
            return new IllegalStateException("this prepared operation is closed; prepare it again");
        }

        Repeatable(Operation<?> operation) {
            this.bound = operation;
        }

        private Operation<?> operation() {
            Operation<?> operation = bound;
            if (operation == null) {
                throw closed();
            } else if (!operation.isMemoryAlive()) {
                throw new IllegalStateException(
                        "the arena of this prepared operation is closed; keep it open between starts");
            }
            return operation;
        }

        @Override
        public Request start() {
            Operation<?> operation = operation();
            if (isRunning()) {
                throw unfinished();
            }
            log(operation);
            PendingRequest request = new PendingRequest(engine, operation);
            engine.enter();
            // Another thread may have started or closed it meanwhile.
            if (isRunning() || !operation.repeats) {
                engine.leaveUntouched();
                throw bound == null ? closed() : unfinished();
            }
            latest = request;
            engine.submitAndLeave(request);
            return request;
        }

        @Override
        public void close() {
            engine.locked(() -> {
                Operation<?> operation = bound;
                bound = null;
                if (operation != null) {
                    operation.repeats = false;
                    if (!isRunning()) {
                        operation.unbind();
                    }
                }
                return true;
            });
        }
    }
}
