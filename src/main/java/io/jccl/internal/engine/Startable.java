package io.jccl.internal.engine;

/** A prepared operation of the library's own. */
public interface Startable {
    /** Throws {@link IllegalStateException} if starting it would. */
    void checkStartable();
}
