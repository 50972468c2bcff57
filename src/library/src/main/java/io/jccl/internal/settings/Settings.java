package io.jccl.internal.settings;

import io.jccl.internal.log.Log;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Every setting's value for one communicator, from the first of these that gives one: the {@code Config}, a system
 * property, the environment, the default.
 */
public final class Settings {
    public static final int MAX_CHANNELS = 16;
    public static final int MAX_CHUNK_BYTES = 64 << 20;
    static final int MAX_WORKERS = 64;

    /** The value of a count or size that is left to the library. */
    public static final int AUTO = 0;

    private static final String PROPERTY_PREFIX = "jccl.";
    private static final String VARIABLE_PREFIX = "JCCL_";
    private static final Set<String> LAUNCHER_VARIABLES = Set.of("JCCL_MPIRUN");

    private final Map<Setting, String> values;

    private Settings(Map<Setting, String> values) {
        this.values = values;
    }

    /** Resolves {@code config} against this process's system properties and environment. */
    public static Settings resolve(@Nullable Object config) {
        Map<String, String> properties = new HashMap<>();
        for (String name : System.getProperties().stringPropertyNames()) {
            properties.put(name, System.getProperty(name, ""));
        }
        return resolve(config, properties, System.getenv());
    }

    public static Settings resolve(
            @Nullable Object config, Map<String, String> properties, Map<String, String> environment) {
        if (!(config instanceof Overrides.Source source)) {
            throw new IllegalArgumentException("the config is " + config + "; start from Config.defaults()");
        }
        Map<Setting, String> values = new EnumMap<>(Setting.class);
        values.putAll(source.overrides().values());
        for (Map.Entry<String, String> property : withPrefix(properties, PROPERTY_PREFIX)) {
            String problem = read(property, PROPERTY_PREFIX, "-D" + property.getKey(), values);
            if (problem != null) {
                throw new IllegalArgumentException(problem);
            }
        }
        for (Map.Entry<String, String> variable : withPrefix(environment, VARIABLE_PREFIX)) {
            String problem = read(variable, VARIABLE_PREFIX, variable.getKey(), values);
            if (problem != null && !LAUNCHER_VARIABLES.contains(variable.getKey())) {
                Log.warnOnce(variable.getKey(), problem);
            }
        }
        return new Settings(values);
    }

    /** The built-in defaults, whatever the environment says. */
    public static Settings defaults() {
        return new Settings(Map.of());
    }

    /** The defaults but for one setting, whose value is canonical. */
    public static Settings only(Setting setting, String value) {
        return new Settings(Map.of(setting, value));
    }

    /** The entries whose keys start with {@code prefix} in any letter case, sorted so that every rank reads them alike. */
    private static Set<Map.Entry<String, String>> withPrefix(Map<String, String> entries, String prefix) {
        Map<String, String> ours = new TreeMap<>();
        for (Map.Entry<String, String> entry : entries.entrySet()) {
            if (entry.getKey().regionMatches(true, 0, prefix, 0, prefix.length())) {
                ours.put(entry.getKey(), entry.getValue());
            }
        }
        return ours.entrySet();
    }

    /**
     * Reads one property or variable, unless its setting already has a value. Returns a complaint if its key is
     * unknown.
     */
    private static @Nullable String read(
            Map.Entry<String, String> entry, String prefix, String origin, Map<Setting, String> values) {
        String key = entry.getKey().substring(prefix.length());
        Setting setting = Setting.named(key);
        if (setting == null) {
            return Setting.unknown(key, origin);
        }
        // `export JCCL_X=` is how shell scripts unset a variable.
        if (!entry.getValue().isBlank() && !values.containsKey(setting)) {
            values.put(setting, setting.canonical(entry.getValue(), origin));
        }
        return null;
    }

    /** The canonical spelling; empty for a path or name that is not set. */
    public String text(Setting setting) {
        return values.getOrDefault(setting, setting.fallback());
    }

    public boolean isOn(Setting setting) {
        return text(setting).equals("on");
    }

    public boolean isDefault(Setting setting) {
        return text(setting).equals(setting.fallback());
    }

    /** A count or a size in bytes, or {@link #AUTO}. */
    public int number(Setting setting) {
        return isDefault(setting) ? AUTO : Integer.parseInt(text(setting));
    }

    /** {@link Long#MAX_VALUE} when there is no timeout. */
    public long timeoutNanos() {
        return isDefault(Setting.TIMEOUT) ? Long.MAX_VALUE : Long.parseLong(text(Setting.TIMEOUT));
    }
}
