package io.jccl.internal.bench;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/** How many JVMs compete for a core. */
final class Crowding {
    static final long UNKNOWN_MACHINE = 0;

    private Crowding() {}

    /** Collective. Ranks per physical core on the most crowded machine, rounded up. */
    static long ranksPerCore(Consensus ranks) {
        long machine = machine();
        long ranksHere = Arrays.stream(ranks.share(machine))
                .filter(other -> other == machine)
                .count();
        return ranks.max(Math.ceilDiv(ranksHere, cores()));
    }

    /** Names the kernel, since containers with different host names still share its cores. */
    static long machine() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).hashCode();
        } catch (IOException unknown) {
            return UNKNOWN_MACHINE;
        }
    }

    /** The JVM's own count has hardware threads, and only those that this rank is bound to. */
    private static int cores() {
        Set<String> cores = new HashSet<>();
        try (DirectoryStream<Path> cpus = Files.newDirectoryStream(Path.of("/sys/devices/system/cpu"), "cpu[0-9]*")) {
            for (Path cpu : cpus) {
                cores.add(Files.readString(cpu.resolve("topology/thread_siblings_list")));
            }
        } catch (IOException unknown) {
            cores.clear();
        }
        return cores.isEmpty() ? Runtime.getRuntime().availableProcessors() : cores.size();
    }
}
