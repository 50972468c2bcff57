package io.jccl.api;

import io.jccl.internal.settings.Overrides;

/**
 * Immutable settings for a communicator. What is set here beats {@code -Djccl.key=value}, which beats
 * {@code JCCL_KEY=value}. Start from {@link #defaults()}; calls refuse other implementations.
 */
public interface Config {
    /** {@return the configuration that overrides nothing} */
    static Config defaults() {
        return new Configuration(Overrides.NONE);
    }

    /**
     * {@return a copy with one setting changed} Case and surrounding spaces do not matter, paths aside.
     *
     * @throws IllegalArgumentException for an unknown key or a bad value, naming the valid ones
     */
    Config with(String key, String value);
}
