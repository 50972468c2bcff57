package io.jccl.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;

/** Collects the library's warnings, which the tests' logger prints to standard error. */
public final class Warnings implements AutoCloseable {
    private final PrintStream original = System.err;
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();

    public Warnings() {
        System.setErr(new PrintStream(printed, true, UTF_8));
    }

    /** All that was printed, warning or not. */
    public String text() {
        return printed.toString(UTF_8);
    }

    public List<String> lines() {
        return printed.toString(UTF_8)
                .lines()
                .filter(line -> line.contains("WARN") || line.contains("jccl: warning"))
                .toList();
    }

    public List<String> with(String text) {
        return lines().stream().filter(line -> line.contains(text)).toList();
    }

    @Override
    public void close() {
        System.setErr(original);
    }
}
