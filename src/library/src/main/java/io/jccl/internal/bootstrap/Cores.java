package io.jccl.internal.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The cores that a rank may run on.
 *
 * @param machine tells physical machines apart, whatever their hosts are called
 * @param usable how many the JVM may use at once, which a container's quota can lower
 */
public record Cores(String machine, BitSet allowed, int usable) {
    public static Cores ofThisProcess() {
        int usable = Runtime.getRuntime().availableProcessors();
        BitSet allowed = new BitSet();
        for (String line : read("/proc/self/status").split("\n", -1)) {
            if (line.startsWith("Cpus_allowed_list:")) {
                for (String range :
                        line.substring(line.indexOf(':') + 1).strip().split(",", -1)) {
                    int dash = range.indexOf('-');
                    allowed.set(
                            Integer.parseInt(dash < 0 ? range : range.substring(0, dash)),
                            Integer.parseInt(range.substring(dash + 1)) + 1);
                }
            }
        }
        if (allowed.isEmpty()) {
            allowed.set(0, usable);
        }
        return new Cores(read("/proc/sys/kernel/random/boot_id"), allowed, usable);
    }

    public static String hostName() {
        String name = read("/proc/sys/kernel/hostname");
        return name.isEmpty() ? "localhost" : name.toLowerCase(Locale.ROOT);
    }

    /** For each rank, how many compete for each of its cores, itself included. Below 1, it has cores to spare. */
    static double[] ranksPerCore(List<Cores> all) {
        Map<String, Map<BitSet, Integer>> ranksByMachine = new HashMap<>();
        for (Cores cores : all) {
            ranksByMachine.putIfAbsent(cores.machine, new HashMap<>());
            Map<BitSet, Integer> ranksByCores = requireNonNull(ranksByMachine.get(cores.machine));
            ranksByCores.put(cores.allowed, ranksByCores.getOrDefault(cores.allowed, 0) + 1);
        }
        double[] crowding = new double[all.size()];
        for (int rank = 0; rank < crowding.length; rank++) {
            Cores own = all.get(rank);
            for (Map.Entry<BitSet, Integer> rivals :
                    requireNonNull(ranksByMachine.get(own.machine)).entrySet()) {
                crowding[rank] += rivals.getKey().intersects(own.allowed) ? rivals.getValue() : 0;
            }
            crowding[rank] /= Math.min(own.usable, own.allowed.cardinality());
        }
        return crowding;
    }

    /** Empty on a system that has no such file. */
    private static String read(String file) {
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
