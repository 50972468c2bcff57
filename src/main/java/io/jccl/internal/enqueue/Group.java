package io.jccl.internal.enqueue;

import io.jccl.api.Operations;
import io.jccl.api.Request;
import io.jccl.api.Span;
import io.jccl.internal.channel.CallOrigin;
import io.jccl.internal.engine.Engine;
import io.jccl.internal.engine.Groups;
import io.jccl.internal.engine.PendingRequest;
import io.jccl.internal.engine.Requests;
import io.jccl.internal.jit.OutOfLine;
import io.jccl.internal.memory.Pin;
import io.jccl.internal.memory.Region;
import io.jccl.internal.operation.Awaited;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.operation.Label;
import io.jccl.internal.operation.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Calls that start together once their body has returned. The caller waits for them, so confined memory will do. */
public final class Group extends Deferred<Request> implements Awaited {
    /** Each pin takes some stack, so memory beyond so many arenas is reached through checked copies if it is shared. */
    private static final int MAX_PINS = 8;

    private final List<PendingRequest> requests = new ArrayList<>();

    private final List<Region> pinned = new ArrayList<>();
    private final List<Region> confined = new ArrayList<>();
    private boolean sealed;
    private int firstUnfinished;

    private Group(Engine engine, CallCache cache, Label label) {
        super(engine, cache, CallOrigin.PLAIN, label, true, false);
    }

    public static void run(Engine engine, CallCache cache, Label label, Consumer<Operations<Request>> body) {
        Arguments.present(body, "body");
        Groups.checkMayWait();
        engine.checkOpen();
        Group group = new Group(engine, cache, label);
        try {
            Groups.runBody(body, group);
            group.seal();
            Pin.runKeepingOpen(group.pinned, group.confined, group::submitAndAwait);
        } catch (Throwable thrown) {
            group.discard();
            throw thrown;
        }
        Requests.report(group.requests);
    }

    @Override
    synchronized Region memoryOf(@Nullable Span span) {
        Region region = super.memoryOf(span);
        if (region.isClosable() && !region.isShared()) {
            confined.add(region);
        }
        return !region.isShared() || isPinned(region) || (pinned.size() < MAX_PINS && pinned.add(region))
                ? region
                : region.unattended();
    }

    private boolean isPinned(Region region) {
        for (Region other : pinned) {
            if (other.segment().scope().equals(region.segment().scope())) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void setWaiter(@Nullable Thread thread) {
        for (int i = firstUnfinished; i < requests.size(); i++) {
            requests.get(i).setWaiter(thread);
        }
    }

    private void submitAndAwait() {
        engine.enter();
        IllegalArgumentException refusal = null;
        try {
            for (int i = 0; refusal == null && i < requests.size(); i++) {
                refusal = engine.admit(requests.get(i));
            }
            if (refusal == null) {
                for (PendingRequest request : requests) {
                    request.markAwaited();
                    engine.submit(request);
                }
                engine.leaveAndAwait(this);
                return;
            }
            // Those that were admitted give their memory back, which needs the lock.
            discard();
        } catch (Throwable thrown) {
            engine.abandon(thrown);
            throw thrown;
        }
        engine.leaveUntouched();
        throw refusal;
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
