package io.jccl.internal.enqueue;

import io.jccl.api.Operations;
import io.jccl.api.Request;
import io.jccl.internal.engine.Engine;
import io.jccl.internal.engine.Groups;
import io.jccl.internal.engine.PendingRequest;
import io.jccl.internal.engine.Requests;
import io.jccl.internal.jit.OutOfLine;
import io.jccl.internal.operation.Awaited;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.operation.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Calls that start together once their body has returned. The caller waits for them, so confined memory will do. */
public final class Group extends Deferred<Request> implements Awaited {
    private final List<PendingRequest> requests = new ArrayList<>();
    private boolean sealed;
    private int firstUnfinished;

    private Group(Engine engine, CallCache cache) {
        super(engine, cache, true, false);
    }

    public static void run(Engine engine, CallCache cache, Consumer<Operations<Request>> body) {
        Arguments.present(body, "body");
        Groups.checkMayWait();
        engine.checkOpen();
        Group group = new Group(engine, cache);
        try {
            Groups.runBody(body, group);
            group.seal();
            engine.enter();
        } catch (Throwable thrown) {
            group.discard();
            throw thrown;
        }
        for (PendingRequest request : group.requests) {
            request.markWanted();
            request.submit();
        }
        engine.leaveAndAwait(group);
        Requests.report(group.requests);
    }

    @Override
    public boolean isDone() {
        while (firstUnfinished < requests.size()
                && requests.get(firstUnfinished).isDone()) {
            firstUnfinished++;
        }
        return firstUnfinished == requests.size();
    }

    @Override
    @OutOfLine
    synchronized Request accept(Operation<?> operation) {
        if (sealed) {
            throw new IllegalStateException("this group's body has returned; use its operations only inside it");
        }
        log(operation);
        PendingRequest request = new PendingRequest(engine, operation);
        requests.add(request);
        return request;
    }

    private synchronized void seal() {
        sealed = true;
        for (PendingRequest request : requests) {
            if (!request.operation().isMemoryAlive()) {
                throw new IllegalArgumentException(
                        "the group's body closed an arena that it had passed; close it after the group");
            }
        }
    }

    private synchronized void discard() {
        sealed = true;
        Failure neverStarted = Failure.of("this operation never started, because its group failed first");
        for (PendingRequest request : requests) {
            request.finish(neverStarted);
        }
    }
}
