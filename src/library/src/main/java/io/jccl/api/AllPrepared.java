package io.jccl.api;

import io.jccl.internal.engine.JoinedRequest;
import io.jccl.internal.engine.PendingRequest;
import io.jccl.internal.engine.Startable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What {@link Prepared#all} gives. */
final class AllPrepared implements Prepared, Startable {
    private final List<Prepared> parts;
    private volatile boolean closed;

    AllPrepared(@Nullable List<Prepared> parts) {
        if (parts == null || parts.stream().anyMatch(Objects::isNull)) {
            throw new IllegalArgumentException("parts is null, or has a null in it; leave out what there is none of");
        }
        for (Prepared part : parts) {
            if (!(part instanceof Startable)) {
                throw new IllegalArgumentException(part + " was not prepared by jccl; start it on its own");
            }
        }
        this.parts = List.copyOf(parts);
        List<Prepared> operations = operations().toList();
        if (Set.copyOf(operations).size() < operations.size()) {
            throw new IllegalArgumentException(
                    "parts has one operation twice, which cannot run twice at once; prepare it again");
        }
        Startable.checkTogether(drafts());
    }

    @Override
    public List<PendingRequest> drafts() {
        return parts.stream()
                .flatMap(part -> ((Startable) part).drafts().stream())
                .toList();
    }

    private Stream<Prepared> operations() {
        return parts.stream().flatMap(part -> part instanceof AllPrepared all ? all.operations() : Stream.of(part));
    }

    @Override
    public void checkStartable() {
        if (closed) {
            throw new IllegalStateException("this prepared operation is closed; prepare it again");
        }
        for (Prepared part : parts) {
            ((Startable) part).checkStartable();
        }
    }

    @Override
    public Request start() {
        checkStartable();
        List<Request> requests = new ArrayList<>(parts.size());
        for (Prepared part : parts) {
            requests.add(part.start());
        }
        return new JoinedRequest(requests);
    }

    @Override
    public void close() {
        closed = true;
        parts.forEach(Prepared::close);
    }
}
