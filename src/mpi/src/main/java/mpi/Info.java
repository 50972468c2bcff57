package mpi;

import io.jccl.mpicore.ErrorClass;
import io.jccl.mpicore.Fault;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keys and values, in the order in which the keys were first set. */
@SuppressWarnings("AvoidCommonTypeNames") // The name is mpi.jar's.
public final class Info implements Freeable, Cloneable {
    protected static final long NULL = 0;

    private static final long LIVE = 1;

    protected long handle;

    private final Map<String, String> entries = Collections.synchronizedMap(new LinkedHashMap<>());

    public Info() throws MPIException {
        this(LIVE);
    }

    protected Info(long handle) {
        this.handle = handle;
    }

    Info(Map<String, String> copied) {
        this(LIVE);
        entries.putAll(copied);
    }

    protected static Info newEnv() {
        return new Info(LIVE);
    }

    public void set(String key, String value) throws MPIException {
        Errors.run(() -> {
            Fault.unless(
                    value != null && !value.isEmpty() && value.length() < MPI.MAX_INFO_VAL,
                    ErrorClass.INFO_VALUE,
                    "a value has 1 to 255 characters");
            entriesOf(this).put(checked(key), value);
        });
    }

    /** {@return the key's value, or null} */
    public @Nullable String get(String key) throws MPIException {
        return Errors.get(() -> Optional.ofNullable(entriesOf(this).get(checked(key))))
                .orElse(null);
    }

    public void delete(String key) throws MPIException {
        Errors.run(() -> Fault.unless(
                entriesOf(this).remove(checked(key)) != null, ErrorClass.INFO_NOKEY, "the info has no key " + key));
    }

    public int size() throws MPIException {
        return Errors.get(() -> entriesOf(this).size());
    }

    public String getKey(int index) throws MPIException {
        return Errors.get(() -> {
            List<String> keys = List.copyOf(entriesOf(this).keySet());
            Fault.unless(index >= 0 && index < keys.size(), ErrorClass.INFO_KEY, "the info has no key number " + index);
            return keys.get(index);
        });
    }

    @Override
    public Info clone() {
        return Errors.unchecked(this::dup);
    }

    public Info dup() throws MPIException {
        return Errors.get(() -> new Info(entriesOf(this)));
    }

    @Override
    public void free() throws MPIException {
        Errors.run(() -> {
            Fault.unless(!equals(MPI.INFO_ENV), ErrorClass.INFO, "INFO_ENV cannot be freed");
            entriesOf(this).clear();
        });
        handle = NULL;
    }

    public boolean isNull() {
        return handle == NULL;
    }

    static Map<String, String> entriesOf(@Nullable Info info) {
        if (info == null || info.isNull()) {
            throw new Fault(ErrorClass.INFO, "the info is null or has been freed");
        } else if (info.equals(MPI.INFO_ENV) && info.entries.isEmpty()) {
            info.describeEnvironment();
        }
        return info.entries;
    }

    private void describeEnvironment() {
        String[] command = System.getProperty("sun.java.command", "java").split(" ", 2);
        String ranks = Integer.toString(Errors.unchecked(MPI.COMM_WORLD::getSize));
        entries.put("command", command[0]);
        if (command.length > 1) {
            entries.put("argv", command[1]);
        }
        entries.put("maxprocs", ranks);
        entries.put("soft", ranks);
        entries.put("host", Errors.unchecked(MPI::getProcessorName));
        entries.put("arch", System.getProperty("os.arch", "").replace("amd64", "x86_64"));
        entries.put("wdir", System.getProperty("user.dir", ""));
        entries.put(
                "thread_level",
                "MPI_THREAD_"
                        + List.of("SINGLE", "FUNNELED", "SERIALIZED", "MULTIPLE")
                                .get(Environment.threadLevel));
    }

    private static String checked(String key) {
        Fault.unless(
                key != null && !key.isEmpty() && key.length() < MPI.MAX_INFO_KEY,
                ErrorClass.INFO_KEY,
                "a key has 1 to 35 characters");
        return key;
    }
}
