package io.jccl.internal.enqueue;

import io.jccl.api.Operations;
import io.jccl.api.Request;
import io.jccl.api.Span;
import io.jccl.internal.channel.CallOrigin;
import io.jccl.internal.concurrent.SpinLock;
import io.jccl.internal.engine.Engine;
import io.jccl.internal.engine.GroupBody;
import io.jccl.internal.engine.JoinedRequest;
import io.jccl.internal.engine.PendingRequest;
import io.jccl.internal.memory.Pin;
import io.jccl.internal.memory.Region;
import io.jccl.internal.operation.Label;
import io.jccl.internal.operation.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Calls that start together once their body has returned. The caller waits for them, so confined memory will do. */
public final class GroupedCalls extends Deferred<Request> {
    /** Each pin takes some stack, so memory beyond so many arenas is reached through checked copies if it is shared. */
    private static final int MAX_PINS = 8;

    /** The body may hand its operations to other threads. */
    private final SpinLock lock = new SpinLock();

    private final JoinedRequest requests = new JoinedRequest(List.of());
    private final List<Region> pinned = new ArrayList<>();
    private final List<Region> confined = new ArrayList<>();
    private final boolean mayPin = Pin.isPossible();
    private boolean hasClosableMemory;
    private boolean sealed;

    private GroupedCalls(Engine engine, CallCache cache, Label label) {
        super(engine, cache, CallOrigin.PLAIN, label, true, false);
    }

    public static void run(Engine engine, CallCache cache, Label label, Consumer<Operations<Request>> body) {
        Arguments.present(body, "body");
        GroupBody.checkMayWait();
        engine.checkOpen();
        GroupedCalls group = new GroupedCalls(engine, cache, label);
        try {
            GroupBody.runBody(body, group);
            group.seal();
            if (!group.hasClosableMemory) {
                engine.run(group.requests);
            } else if (group.requests.isMemoryAlive()) {
                Pin.runKeepingOpen(group.pinned, group.confined, () -> engine.run(group.requests));
            } else {
                throw new IllegalArgumentException(
                        "the group's body closed an arena that it had passed; close it after the group");
            }
        } catch (Throwable thrown) {
            group.seal();
            group.requests.discard();
            throw thrown;
        }
        group.requests.report();
    }

    @Override
    Region memoryOf(@Nullable Span span) {
        Region region = super.memoryOf(span);
        return region.isClosable() ? noteClosable(region) : region;
    }

    private synchronized Region noteClosable(Region region) {
        hasClosableMemory = true;
        if (!region.isShared()) {
            confined.add(region);
            return region;
        }
        return isPinned(region) || (mayPin && pinned.size() < MAX_PINS && pinned.add(region))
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
    Request accept(Operation<?> operation) {
        log(operation);
        PendingRequest request = new PendingRequest(engine, operation);
        lock.lock();
        try {
            if (sealed) {
                throw new IllegalStateException("this group's body has returned; use its operations only inside it");
            }
            requests.add(request);
        } finally {
            lock.unlock();
        }
        return request;
    }

    private void seal() {
        lock.lock();
        sealed = true;
        lock.unlock();
    }
}
