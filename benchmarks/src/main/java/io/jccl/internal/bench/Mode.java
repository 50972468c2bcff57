package io.jccl.internal.bench;

/** Whether calls are blocking, async or prepared. */
enum Mode {
    BLOCKING,
    ASYNC,
    PREPARED;

    @Override
    public String toString() {
        return Choices.spell(this);
    }
}
