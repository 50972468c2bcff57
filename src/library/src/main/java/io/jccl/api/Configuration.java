package io.jccl.api;

import io.jccl.internal.settings.Overrides;

/** The one implementation of {@link Config}. */
record Configuration(Overrides overrides) implements Config, Overrides.Source {
    @Override
    public Config with(String key, String value) {
        return new Configuration(overrides.with(key, value));
    }

    @Override
    public String toString() {
        return overrides.toString();
    }
}
