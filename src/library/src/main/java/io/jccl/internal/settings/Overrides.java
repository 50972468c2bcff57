package io.jccl.internal.settings;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** The values that a program set, already in canonical form. */
public record Overrides(Map<Setting, String> values) {
    /** A {@code Config} that the library made. */
    public interface Source {
        Overrides overrides();
    }

    public static final Overrides NONE = new Overrides(Map.of());

    public Overrides with(String key, String value) {
        if (key == null || value == null) {
            throw new IllegalArgumentException("a setting needs a key and a value, not " + key + " and " + value);
        }
        Setting setting = Setting.named(key);
        if (setting == null) {
            throw new IllegalArgumentException(Setting.unknown(key, "\"" + key + "\""));
        }
        Map<Setting, String> changed = new HashMap<>(values);
        changed.put(setting, setting.canonical(value, "the setting " + setting.key()));
        return new Overrides(Map.copyOf(changed));
    }

    @Override
    public String toString() {
        return "Config" + new TreeMap<>(values);
    }
}
