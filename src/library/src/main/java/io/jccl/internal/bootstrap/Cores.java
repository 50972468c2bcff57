package io.jccl.internal.bootstrap;

import static java.util.Objects.requireNonNull;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The cores that a rank may run on.
 *
 * @param machine tells physical machines apart, whatever their hosts are called
 * @param usable how many this one JVM may use at once
 * @param quotas the CPUs that each of its control groups may use, by {@linkplain Cgroups group}
 */
public record Cores(String machine, BitSet allowed, int usable, Map<String, Double> quotas) {
    public static Cores ofThisProcess() {
        int usable = Runtime.getRuntime().availableProcessors();
        BitSet allowed = new BitSet();
        for (String line : Cgroups.read("/proc/self/status").split("\n", -1)) {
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
        return new Cores(
                Cgroups.read("/proc/sys/kernel/random/boot_id"), allowed, usable, Cgroups.OF_THIS_PROCESS.cpuQuotas());
    }

    public static String hostName() {
        String name = Cgroups.read("/proc/sys/kernel/hostname");
        return name.isEmpty() ? "localhost" : name.toLowerCase(Locale.ROOT);
    }

    /**
     * For each rank, how many compete for each of its cores, itself included. Below 1, it has cores to spare. Ranks compete for the
     * cores that they may run on, and for each quota that they share; the scarcest counts.
     */
    static double[] ranksPerCore(List<Cores> all) {
        Map<String, Map<BitSet, Integer>> ranksByMachine = new HashMap<>();
        Map<String, Integer> ranksByQuota = new HashMap<>();
        for (Cores cores : all) {
            ranksByMachine.putIfAbsent(cores.machine, new HashMap<>());
            Map<BitSet, Integer> ranksByCores = requireNonNull(ranksByMachine.get(cores.machine));
            ranksByCores.put(cores.allowed, ranksByCores.getOrDefault(cores.allowed, 0) + 1);
            for (String group : cores.quotas.keySet()) {
                ranksByQuota.put(cores.machine + group, ranksByQuota.getOrDefault(cores.machine + group, 0) + 1);
            }
        }
        double[] crowding = new double[all.size()];
        for (int rank = 0; rank < crowding.length; rank++) {
            Cores own = all.get(rank);
            for (Map.Entry<BitSet, Integer> rivals :
                    requireNonNull(ranksByMachine.get(own.machine)).entrySet()) {
                crowding[rank] += rivals.getKey().intersects(own.allowed) ? rivals.getValue() : 0;
            }
            crowding[rank] = Math.max(crowding[rank] / own.allowed.cardinality(), 1.0 / own.usable);
            for (Map.Entry<String, Double> quota : own.quotas.entrySet()) {
                int sharers = requireNonNull(ranksByQuota.get(own.machine + quota.getKey()));
                crowding[rank] = Math.max(crowding[rank], sharers / quota.getValue());
            }
        }
        return crowding;
    }
}
