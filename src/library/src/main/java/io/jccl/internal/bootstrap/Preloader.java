package io.jccl.internal.bootstrap;

import io.jccl.internal.log.Log;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Loads beforehand the classes that ending MPI may need. A tool such as Maven's {@code exec:java} closes the program's class
 * loader before the JVM exits, and a closed loader finds no more classes.
 */
final class Preloader {
    private static final Pattern CLASS_NAME = Pattern.compile("(io/jccl|mpi)/[\\w/$]+");

    private Preloader() {}

    /** Loads all that {@code root} refers to, directly or not. */
    static void loadFrom(Class<?> root) {
        ClassLoader loader = root.getClassLoader();
        Set<String> seen = new HashSet<>();
        Deque<String> waiting = new ArrayDeque<>();
        for (String name = root.getName().replace('.', '/'); name != null; name = waiting.poll()) {
            try (InputStream file = loader.getResourceAsStream(name + ".class")) {
                if (file != null) {
                    Matcher names = CLASS_NAME.matcher(new String(file.readAllBytes(), StandardCharsets.ISO_8859_1));
                    while (names.find()) {
                        if (seen.add(names.group())) {
                            waiting.add(names.group());
                        }
                    }
                    Class.forName(name.replace('/', '.'), false, loader);
                }
            } catch (IOException | ClassNotFoundException | LinkageError unusable) {
                Log.debug(name + " was not loaded: " + unusable);
            }
        }
    }
}
