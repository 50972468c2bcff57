package io.jccl.internal.settings;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The one table of settings. It drives {@code Config.with}, system properties and environment variables alike. */
public enum Setting {
    BINDING("auto", Scope.LOCAL, Values.oneOf("auto", "mpijar", "ffm")),
    LIBRARY("", Scope.LOCAL, Values.pathUnless("auto")),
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
    UNRECEIVED("fail", Scope.LOCAL, Values.oneOf("fail", "warn")),
    PLANS("", Scope.AGREED, Values.pathOrOff()),
    TUNING("", Scope.AGREED, Values.pathOrOff()),
    TRACE("", Scope.LOCAL, Values.pathOrOff()),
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
        String ours = forNcclName(key.strip().toUpperCase(Locale.ROOT));
        return origin + " is not a jccl setting; "
                + (ours == null ? "the nearest is \"" + Spelling.nearest(key, keys) + "\"" : "for NCCL's, use " + ours)
                + ". The settings are " + String.join(", ", keys);
    }

    private static @Nullable String forNcclName(String name) {
        return switch (name) {
            case "ALGO" -> "\"algorithm\"";
            case "COLLNET_ENABLE" -> "algorithm=collnet";
            case "PROTO" -> "\"protocol\"";
            case "NCHANNELS", "MIN_NCHANNELS", "MAX_NCHANNELS", "MIN_NRINGS", "MAX_NRINGS" -> "\"channels\"";
            case "BUFFSIZE", "CHUNK_SIZE", "CHUNKSIZE" -> "\"chunk\"";
            case "NTHREADS" -> "\"workers\"";
            case "SHM_DISABLE", "P2P_DISABLE" -> "shm=off";
            case "HOSTID" -> "\"host\"";
            case "TUNER_PLUGIN", "TUNER_CONFIG_FILE" -> "\"tuning\"";
            case "MSCCL_ENABLE", "MSCCL_ALGO_DIR", "MSCCL_XML_FILES" -> "\"plans\"";
            case "DEBUG", "DEBUG_SUBSYS", "DEBUG_FILE" -> "the SLF4J logger io.jccl at DEBUG, or \"trace\"";
            case "SOCKET_IFNAME", "IB_HCA", "IB_DISABLE", "NET" -> "MPI's own settings, as MPI does the networking";
            default -> null;
        };
    }
}
