package io.jccl.internal.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The limits that control groups, of version 1 or 2, set on this process: those of its own group and of each group above that it
 * can see. They are keyed by the group's inode, which is the same for all processes of a machine that share the limit. A path would
 * not do, as every container calls its own group "/".
 *
 * @param root the folder that holds {@code proc} and {@code sys}
 */
public record Cgroups(String root) {
    public static final Cgroups OF_THIS_PROCESS = new Cgroups("");

    /** Version 1 writes "no limit" as a number near 2^63. */
    private static final long MIN_UNLIMITED_BYTES = 1L << 62;

    /** Each quota of processor time, in CPUs. */
    Map<String, Double> cpuQuotas() {
        Map<String, Double> quotas = new HashMap<>();
        for (File group : groups("cpu")) {
            String[] both = read(group + "/cpu.max").split(" ", -1);
            long quotaMicros = number(both.length == 2 ? both[0] : read(group + "/cpu.cfs_quota_us"));
            if (quotaMicros > 0) {
                long periodMicros = number(both.length == 2 ? both[1] : read(group + "/cpu.cfs_period_us"));
                if (periodMicros > 0) {
                    quotas.put(identity(group), (double) quotaMicros / periodMicros);
                }
            }
        }
        return quotas;
    }

    /** Each limit on memory, in bytes. */
    public Map<String, Long> memoryLimits() {
        Map<String, Long> limits = new HashMap<>();
        for (File group : groups("memory")) {
            long bytes = Math.max(number(read(group + "/memory.max")), number(read(group + "/memory.limit_in_bytes")));
            if (bytes > 0 && bytes < MIN_UNLIMITED_BYTES) {
                limits.put(identity(group), bytes);
            }
        }
        return limits;
    }

    /** The folders of this process's group and of those above it, in the hierarchy that has the controller. */
    private List<File> groups(String controller) {
        String path = "";
        boolean version1 = false;
        for (String line : read(root + "/proc/self/cgroup").split("\n", -1)) {
            // The hierarchy's number, its controllers (none in version 2), and the group.
            String[] fields = line.split(":", 3);
            if (fields.length == 3 && !version1 && (fields[1].isEmpty() || lists(fields[1], controller))) {
                path = fields[2];
                version1 = !fields[1].isEmpty();
            }
        }
        List<File> groups = new ArrayList<>();
        for (String line : read(root + "/proc/self/mountinfo").split("\n", -1)) {
            if (line.contains(version1 ? " - cgroup " : " - cgroup2 ")) {
                // The fourth field is the group that is mounted, the fifth where, and the last has the controllers.
                String[] fields = line.split(" ", -1);
                String top = fields[3].equals("/") ? "" : fields[3];
                if ((!version1 || lists(fields[fields.length - 1], controller)) && (path + "/").startsWith(top + "/")) {
                    File group = new File(root + fields[4]);
                    groups.add(group);
                    for (String name : path.substring(top.length()).split("/", -1)) {
                        if (name.equals("..")) {
                            // The process has been moved out of what its namespace shows.
                            return List.of();
                        } else if (!name.isEmpty()) {
                            group = new File(group, name);
                            groups.add(group);
                        }
                    }
                    break;
                }
            }
        }
        return groups;
    }

    private static boolean lists(String commaSeparated, String word) {
        return Arrays.asList(commaSeparated.split(",", -1)).contains(word);
    }

    /** 0 for "max", "-1" and an absent file. */
    private static long number(String text) {
        return !text.isEmpty() && Character.isDigit(text.charAt(0)) ? Long.parseUnsignedLong(text) : 0;
    }

    private static String identity(File group) {
        try {
            return String.valueOf(Files.readAttributes(group.toPath(), BasicFileAttributes.class)
                    .fileKey());
        } catch (IOException removed) {
            return group.getPath();
        }
    }

    /** A file of the kernel's; empty on a system that has no such file. */
    static String read(String file) {
        // No open may fail during a Rehearsal.
        if (!new File(file).canRead()) {
            return "";
        }
        try (InputStream text = new FileInputStream(file)) {
            return new String(text.readAllBytes(), UTF_8).strip();
        } catch (IOException unreadable) {
            return "";
        }
    }
}
