package io.jccl.internal.log;

import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.helpers.NOPLoggerFactory;
import org.slf4j.spi.SLF4JServiceProvider;

/**
 * The library's log. It goes to SLF4J if the program has a provider. Otherwise only warnings are shown, on standard
 * error.
 */
public final class Log {
    private static final @Nullable Logger LOGGER = findLogger();
    private static final Set<String> WARNED = ConcurrentHashMap.newKeySet();

    private Log() {}

    public static boolean isDebugEnabled() {
        return LOGGER != null && LOGGER.isDebugEnabled();
    }

    public static void debug(String message) {
        if (LOGGER != null) {
            LOGGER.debug(message);
        }
    }

    public static void warn(String message) {
        if (LOGGER == null) {
            System.err.println("jccl: warning: " + message);
        } else {
            LOGGER.warn(message);
        }
    }

    public static void error(String message) {
        if (LOGGER == null) {
            System.err.println("jccl: error: " + message);
        } else {
            LOGGER.error(message);
        }
    }

    /** Warns, unless this process has already warned about {@code topic}. */
    public static void warnOnce(String topic, String message) {
        if (WARNED.add(topic)) {
            warn(message);
        }
    }

    // Asking SLF4J for a logger when there is no provider would print its own complaint on every rank.
    private static @Nullable Logger findLogger() {
        if (!hasProvider() || LoggerFactory.getILoggerFactory() instanceof NOPLoggerFactory) {
            return null;
        }
        return LoggerFactory.getLogger("io.jccl");
    }

    private static boolean hasProvider() {
        ClassLoader loader;
        try {
            loader = LoggerFactory.class.getClassLoader();
        } catch (NoClassDefFoundError absent) {
            System.err.println(
                    "jccl: warning: slf4j-api is not on the class path, so warnings go to standard error; add what jccl classpath prints");
            return false;
        }
        try {
            return System.getProperty("slf4j.provider") != null
                    || loader.getResource("org/slf4j/impl/StaticLoggerBinder.class") != null
                    || ServiceLoader.load(SLF4JServiceProvider.class, loader)
                            .iterator()
                            .hasNext();
        } catch (ServiceConfigurationError | NoClassDefFoundError olderSlf4j) {
            return false;
        }
    }
}
