package io.jccl.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.api.Communicator;
import io.jccl.api.Operations;
import io.jccl.api.Prepared;
import io.jccl.api.Request;
import java.util.function.Function;

/** The ways to make a call. Ranks need not agree on which. */
public enum Style {
    BLOCKING,
    ASYNC,
    PREPARED,
    GROUPED;

    /** Makes the call, and waits for it. */
    public void run(Communicator world, Function<Operations<?>, Object> call) {
        switch (this) {
            case BLOCKING -> {
                Object _ = call.apply(blocking(world));
            }
            case ASYNC -> ((Request) call.apply(world.async())).await();
            case PREPARED -> {
                try (Prepared prepared = (Prepared) call.apply(world.prepare())) {
                    prepared.start().await();
                }
            }
            case GROUPED -> world.group(calls -> assertThat(call.apply(calls)).isInstanceOf(Request.class));
        }
    }

    /** Passes each operation to the communicator's method of the same signature. */
    private static Operations<?> blocking(Communicator world) {
        return (Operations<?>) java.lang.reflect.Proxy.newProxyInstance(
                Operations.class.getClassLoader(), new Class<?>[] {Operations.class}, (self, method, arguments) -> {
                    try {
                        return Communicator.class
                                .getMethod(method.getName(), method.getParameterTypes())
                                .invoke(world, arguments);
                    } catch (java.lang.reflect.InvocationTargetException thrown) {
                        throw thrown.getCause();
                    }
                });
    }
}
