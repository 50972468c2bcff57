package io.jccl.internal.bench;

import io.jccl.api.Communicator;
import io.jccl.api.Operations;
import io.jccl.api.Prepared;
import io.jccl.api.Request;
import io.jccl.internal.bench.TimedCollective.Call;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** jccl's calls, made as a user would make them. */
final class JcclSide implements Side {
    private final Communicator world;
    private final Mode mode;
    private final @Nullable TimedPlan plan;
    private final List<Prepared> open = new ArrayList<>();

    JcclSide(Communicator world, Mode mode, @Nullable TimedPlan plan) {
        this.world = world;
        this.mode = mode;
        this.plan = plan;
    }

    @Override
    public Runnable blocking(Operands operands) {
        return plan != null
                ? plan.blocking(world, operands)
                : operands.row().collective().blocking.apply(world, operands);
    }

    @Override
    public List<NonBlockingCall> deferred(Operands operands) {
        return calls(operands)
                .<NonBlockingCall>map(call -> new Started(starter(call)))
                .toList();
    }

    private Supplier<Request> starter(Call call) {
        if (mode == Mode.PREPARED) {
            Prepared prepared = (Prepared) call.on(world.prepare());
            open.add(prepared);
            return prepared::start;
        }
        Operations<Request> async = world.async();
        return () -> (Request) call.on(async);
    }

    @Override
    public Runnable group(List<Operands> members) {
        Call[] calls = members.stream().flatMap(this::calls).toArray(Call[]::new);
        Consumer<Operations<Request>> body = group -> {
            for (Call call : calls) {
                call.on(group);
            }
        };
        return () -> world.group(body);
    }

    /** Closes what has been prepared so far. */
    void release() {
        open.forEach(Prepared::close);
        open.clear();
    }

    private Stream<Call> calls(Operands operands) {
        return plan != null
                ? Stream.of(plan.deferred(operands))
                : operands.row().collective().deferred.apply(operands).stream();
    }

    private static final class Started implements NonBlockingCall {
        private final Supplier<Request> starter;
        private @Nullable Request request;

        Started(Supplier<Request> starter) {
            this.starter = starter;
        }

        @Override
        public void start() {
            request = starter.get();
        }

        @Override
        public void await() {
            Objects.requireNonNull(request).await();
        }
    }
}
