package io.jccl.api;

import io.jccl.internal.settings.Overrides;

/**
 * Immutable settings for a communicator. A value set here overrides {@code -Djccl.key=value}, which overrides
 * {@code JCCL_KEY=value}. Start from {@link #defaults()}; calls refuse other implementations. The manual's page of
 * settings lists the keys, and those that ranks must agree on.
 *
 * {@snippet :
 * Config config = Config.defaults().with("timeout", "30s").with("reproducible", "on");
 * Jccl.runInThreads(2, config, Communicator::barrier);
 * }
 */
public interface Config {
    /** {@return the configuration that overrides nothing} */
    static Config defaults() {
        return new Configuration(Overrides.NONE);
    }

    /**
     * {@return a copy with one setting changed} Case and surrounding spaces do not matter, except in paths.
     *
     * @throws IllegalArgumentException for an unknown key or a bad value, naming the valid ones
     */
    Config with(String key, String value);
}
