package io.jccl.internal.transport.ffm;

import io.jccl.api.JcclException;
import io.jccl.internal.memory.Downcalls;
import io.jccl.internal.memory.RawMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A loaded libmpi whose ABI is known. It stays loaded. */
public final class MpiLibrary {
    private static final int MAX_TEXT_BYTES = 8192;

    /**
     * Intel MPI's libmpi_abi swaps two error handlers, so the standard's value for {@code MPI_ERRORS_RETURN} would
     * abort.
     */
    private static final long INTEL_ERRORS_RETURN = 0x142;

    private static final Map<String, MpiLibrary> LOADED = new HashMap<>();

    private final String location;
    private final SymbolLookup symbols;
    private final String version;
    private final Abi abi;

    private MpiLibrary(String location, SymbolLookup symbols, String version) {
        this.location = location;
        this.symbols = symbols;
        this.version = version;
        this.abi = identify();
    }

    /** Loads a path, or a name that the system's loader knows. Returns null if there is no such library. From version 6,
     * Open MPI is used through the library with the standard ABI that lies beside its own. */
    @SuppressWarnings("restricted")
    public static synchronized @Nullable MpiLibrary load(String location) {
        MpiLibrary library = LOADED.get(location);
        if (library == null) {

            SymbolLookup symbols;
            try {
                symbols = SymbolLookup.libraryLookup(location, Arena.global());
            } catch (IllegalArgumentException absent) {
                return null;
            }
            String version = versionOf(location, symbols);
            library = isLaterOpenMpi(version) && !isNamedForStandardAbi(location)
                    ? standardTwin(location, version)
                    : new MpiLibrary(location, symbols, version);
            LOADED.put(location, library);
        }
        return library;
    }

    private static String versionOf(String location, SymbolLookup symbols) {
        if (symbols.find("MPI_Get_library_version").isEmpty()) {
            throw new JcclException(
                    location + " is not an MPI library; point the library setting at your MPI's libmpi.so");
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment text = arena.allocate(MAX_TEXT_BYTES + 1);
            Downcalls.call(
                    symbols.findOrThrow("MPI_Get_library_version"),
                    text.address(),
                    arena.allocate(ValueLayout.JAVA_INT).address());
            return text.getString(0).split("[,\n]", 2)[0].strip().replaceAll("\\s+", " ");
        }
    }

    private static boolean isLaterOpenMpi(String version) {
        return version.startsWith("Open MPI v") && !version.matches("Open MPI v[1-5]\\..*");
    }

    private static boolean isNamedForStandardAbi(String location) {
        return location.startsWith("libmpi_abi", location.lastIndexOf('/') + 1);
    }

    private static MpiLibrary standardTwin(String location, String version) {
        String twin = location.substring(0, location.lastIndexOf('/') + 1) + "libmpi_abi.so.1";
        MpiLibrary library = load(twin);
        // A system's folder may hold another MPI's library of that name.
        if (library == null || !library.version.equals(version)) {
            throw new JcclException(location + " (" + version + ") has an ABI that jccl does not know, and " + twin
                    + (library == null ? " is missing or cannot be loaded" : " belongs to " + library.version)
                    + "; install this Open MPI's libmpi_abi.so.1, or give its path in JCCL_LIBRARY");
        }
        return library;
    }

    public String location() {
        return location;
    }

    /** Such as {@code Open MPI v4.1.4}. */
    public String version() {
        return version;
    }

    public Abi abi() {
        return abi;
    }

    public MemorySegment function(String name) {
        return symbols.findOrThrow(name);
    }

    public long handle(Abi.Handle handle) {
        if (abi == Abi.STANDARD
                && handle.standardValue() == Abi.Handle.ERRORS_RETURN.standardValue()
                && version.startsWith("Intel")) {
            return INTEL_ERRORS_RETURN;
        }
        return abi == Abi.OPEN_MPI
                ? symbols.findOrThrow(handle.openMpiSymbol()).address()
                : abi == Abi.MPICH ? handle.mpichValue() : handle.standardValue();
    }

    /** Throws unless {@code result} is {@code MPI_SUCCESS}. */
    public void check(long result) {
        if ((int) result != 0) {
            throw failure((int) result);
        }
    }

    /** Calls a function whose last argument is where it stores an {@code int} or a handle, and returns that. */
    long query(String name, long... arguments) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment answer = arena.allocate(ValueLayout.JAVA_LONG);
            long[] all = Arrays.copyOf(arguments, 4);
            all[arguments.length] = answer.address();
            check(Downcalls.call(function(name), all[0], all[1], all[2], all[3], 0, 0, 0));
            return answer.get(ValueLayout.JAVA_LONG, 0);
        }
    }

    /** One of the integers that MPI attaches to {@code MPI_COMM_WORLD}. */
    int worldAttribute(int key, int ifUnset) {
        try (Arena arena = Arena.ofConfined()) {
            long pointer = arena.allocate(ValueLayout.JAVA_LONG).address();
            long found = query("MPI_Comm_get_attr", handle(Abi.Handle.COMM_WORLD), key, pointer);
            return found == 0 ? ifUnset : RawMemory.getInt(RawMemory.getLong(pointer));
        }
    }

    /** Calls a function that takes the address of the handle that it frees. */
    void free(String name, long handle) {
        try (Arena arena = Arena.ofConfined()) {
            check(Downcalls.call(
                    function(name),
                    arena.allocateFrom(ValueLayout.JAVA_LONG, handle).address()));
        }
    }

    private JcclException failure(int code) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment text = arena.allocate(MAX_TEXT_BYTES + 1);
            Downcalls.call(
                    function("MPI_Error_string"),
                    code,
                    text.address(),
                    arena.allocate(ValueLayout.JAVA_INT).address());
            return new JcclException("MPI reported an error: " + text.getString(0));
        }
    }

    // MPICH's draft of the standard ABI, from before MPI 5, has other constants and must be refused. Only its file name
    // tells it from MPICH's usual library.
    private Abi identify() {
        if (version.matches("Open MPI v[345]\\..*")
                && symbols.find(Abi.Handle.COMM_WORLD.openMpiSymbol()).isPresent()) {
            return Abi.OPEN_MPI;
        } else if (majorVersion("MPI_Get_version") >= 5 && majorVersion("MPI_Abi_get_version") == 1) {
            return Abi.STANDARD;
        } else if (symbols.find("MPIR_Dup_fn").isPresent() && !isNamedForStandardAbi(location)) {
            return Abi.MPICH;
        }
        throw new JcclException(
                location + " (" + version + ") has an ABI that jccl does not know; use Open MPI 3 to 5 "
                        + "(libmpi.so.40), MPICH or one of its kin (libmpi.so.12), or a library with the MPI 5 standard ABI (libmpi_abi.so.1)");
    }

    private int majorVersion(String name) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment numbers = arena.allocate(ValueLayout.JAVA_INT, 2);
            if (symbols.find(name).isPresent()) {
                Downcalls.call(function(name), numbers.address(), numbers.address() + Integer.BYTES);
            }
            return numbers.get(ValueLayout.JAVA_INT, 0);
        }
    }
}
