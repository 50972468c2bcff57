package io.jccl.internal.settings;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The one table of settings. It drives {@code Config.with}, system properties and environment variables alike. */
public enum Setting {
    BINDING("auto", Scope.LOCAL),
    LIBRARY("", Scope.LOCAL),
    THREADS("multiple", Scope.LOCAL),
    SHM("on", Scope.AGREED),
    ALGORITHM("auto", Scope.AGREED),
    PROTOCOL("auto", Scope.AGREED),
    CHANNELS("auto", Scope.AGREED),
    CHUNK("auto", Scope.AGREED),
    WORKERS("auto", Scope.LOCAL),
    REPRODUCIBLE("off", Scope.AGREED),
    TIMEOUT("off", Scope.LOCAL),
    STRICT("off", Scope.LOCAL),
    UNRECEIVED("fail", Scope.LOCAL),
    PLANS("", Scope.AGREED),
    TUNING("", Scope.AGREED),
    TRACE("", Scope.LOCAL),
    PROFILE("off", Scope.AGREED),
    HOST("", Scope.LOCAL);

    private enum Scope {
        LOCAL,
        AGREED
    }

    private final String fallback;
    private final Scope scope;

    Setting(String fallback, Scope scope) {
        this.fallback = fallback;
        this.scope = scope;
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
            return parse(text.strip());
        } catch (IllegalArgumentException bad) {
            throw new IllegalArgumentException(origin + " cannot be \"" + text + "\"; " + bad.getMessage(), bad);
        }
    }

    private String parse(String text) {
        return switch (this) {
            case BINDING -> ValueSyntax.oneOf(text, "auto", "mpijar", "ffm");
            case LIBRARY -> ValueSyntax.pathUnless(text, "auto");
            case THREADS -> ValueSyntax.oneOf(text, "multiple", "serialized");
            case SHM, REPRODUCIBLE, STRICT, PROFILE -> ValueSyntax.onOff(text);
            case ALGORITHM -> ValueSyntax.oneOf(text, ValueSyntax.ALGORITHMS);
            case PROTOCOL -> ValueSyntax.oneOf(text, "auto", "ll", "simple");
            case CHANNELS -> ValueSyntax.countUpTo(text, Settings.MAX_CHANNELS);
            case CHUNK -> ValueSyntax.sizeUpTo(text, Settings.MAX_CHUNK_BYTES);
            case WORKERS -> ValueSyntax.countUpTo(text, Settings.MAX_WORKERS);
            case TIMEOUT -> ValueSyntax.duration(text);
            case UNRECEIVED -> ValueSyntax.oneOf(text, "fail", "warn");
            case PLANS, TUNING, TRACE -> ValueSyntax.pathUnless(text, "off", "none", "false", "no", "0");
            case HOST -> text.toLowerCase(Locale.ROOT);
        };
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
