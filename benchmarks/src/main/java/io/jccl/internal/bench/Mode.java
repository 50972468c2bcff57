package io.jccl.internal.bench;

/** Which of jccl's three faces makes the calls. */
enum Mode {
    BLOCKING,
    ASYNC,
    PREPARED;

    @Override
    public String toString() {
        return Choices.spell(this);
    }
}
