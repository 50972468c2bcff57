package io.jccl.internal.memory;

import org.jspecify.annotations.Nullable;

/** A checked copy found that the user had closed the memory's arena. */
public final class MemoryGoneException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public MemoryGoneException(@Nullable Throwable cause) {
        super("its arena was closed while it was pending; keep the arena open until the request has finished", cause);
    }
}
