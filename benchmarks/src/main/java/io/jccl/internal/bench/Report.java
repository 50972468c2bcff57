package io.jccl.internal.bench;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The JSON report. A field may be added within a format version, but none renamed, removed or given a new meaning. */
record Report(
        int formatVersion,
        String test,
        Environment environment,
        RunSettings settings,
        List<? extends Row<?>> rows,
        Experiment.Summary summary,
        long wrong,
        long mpiWrong,
        List<String> notes) {

    static final int FORMAT_VERSION = 1;

    /** @param jcclSettings those that rank 0 was given, spelt as they were given */
    record Environment(int ranks, String java, @Nullable String mpi, Map<String, String> jcclSettings) {
        static Environment of(int ranks, @Nullable Mpi mpi) {
            Map<String, String> given = new TreeMap<>(System.getenv());
            System.getProperties().stringPropertyNames().forEach(key -> given.put(key, System.getProperty(key)));
            given.keySet().removeIf(key -> !key.startsWith("JCCL_") && !key.startsWith("jccl."));
            return new Environment(ranks, Runtime.version().toString(), mpi == null ? null : mpi.describe(), given);
        }
    }

    boolean passed() {
        return wrong == 0 && mpiWrong == 0;
    }
}
