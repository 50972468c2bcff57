package io.jccl.internal.settings;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The one table of settings. It drives {@code Config.with}, system properties and environment variables alike. */
public enum Setting {
    BINDING("auto", Scope.LOCAL, Values.oneOf("auto", "mpijar", "ffm")),
    LIBRARY("", Scope.LOCAL, Values::path),
    THREADS("multiple", Scope.LOCAL, Values.oneOf("multiple", "serialized")),
    SHM("on", Scope.AGREED, Values::onOff),
    ALGORITHM("auto", Scope.AGREED, Values.oneOf(Values.ALGORITHMS)),
    PROTOCOL("auto", Scope.AGREED, Values.oneOf("auto", "ll", "simple")),
    CHANNELS("auto", Scope.AGREED, Values.countUpTo(Settings.MAX_CHANNELS)),
    CHUNK("auto", Scope.AGREED, Values.sizeUpTo(Settings.MAX_CHUNK_BYTES)),
    WORKERS("auto", Scope.LOCAL, Values.countUpTo(Settings.MAX_WORKERS)),
    REPRODUCIBLE("off", Scope.AGREED, Values::onOff),
    TIMEOUT("off", Scope.LOCAL, Values::duration),
    STRICT("off", Scope.LOCAL, Values::onOff),
    PLANS("", Scope.AGREED, Values::path),
    TUNING("", Scope.AGREED, Values::path),
    TRACE("", Scope.LOCAL, Values::path),
    HOST("", Scope.LOCAL, text -> text.toLowerCase(Locale.ROOT));

    private enum Scope {
        LOCAL,
        AGREED
    }

    private final String fallback;
    private final Scope scope;

    @SuppressWarnings("ImmutableEnumChecker") // The parsers hold no state.
    private final UnaryOperator<String> parser;

    Setting(String fallback, Scope scope, UnaryOperator<String> parser) {
        this.fallback = fallback;
        this.scope = scope;
        this.parser = parser;
    }

    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Whether all ranks must have the same value. */
    public boolean isAgreed() {
        return scope == Scope.AGREED;
    }

    String fallback() {
        return fallback;
    }

    /** Returns the one spelling that stands for {@code text}; {@code origin} says where the user wrote it. */
    String canonical(String text, String origin) {
        try {
            return parser.apply(text.strip());
        } catch (IllegalArgumentException bad) {
            throw new IllegalArgumentException(origin + " cannot be \"" + text + "\"; " + bad.getMessage(), bad);
        }
    }

    static @Nullable Setting named(String key) {
        for (Setting setting : values()) {
            if (setting.name().equalsIgnoreCase(key.strip())) {
                return setting;
            }
        }
        return null;
    }

    static String unknown(String key, String origin) {
        List<String> keys = Arrays.stream(values()).map(Setting::key).toList();
        return origin + " is not a jccl setting; the nearest is \"" + Spelling.nearest(key, keys)
                + "\". The settings are " + String.join(", ", keys);
    }
}
