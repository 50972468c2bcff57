package io.jccl.internal.transport.ffm;

import io.jccl.api.JcclException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the MPI library that belongs to the launcher. With any other, each process would believe itself alone. */
public final class LibraryFinder {
    private final String setting;
    private final List<String> names = Launcher.ofThisProcess().libraryNames();
    private final List<Path> folders = new ArrayList<>(Launcher.libraryFolders());

    /** {@code setting} is the {@code library} setting, empty if there is none. */
    public LibraryFinder(String setting) {
        this.setting = setting;
        for (String folder : System.getenv().getOrDefault("LD_LIBRARY_PATH", "").split(":", -1)) {
            if (!folder.isEmpty()) {
                folders.add(Path.of(folder));
            }
        }
    }

    /** The file that {@link #load} will take; null if that is left to the system's loader. */
    public @Nullable Path file() {
        if (!setting.isEmpty()) {
            return Path.of(setting);
        }
        for (Path folder : folders) {
            for (String name : names) {
                if (Files.exists(folder.resolve(name))) {
                    return folder.resolve(name);
                }
            }
        }
        return null;
    }

    public MpiLibrary load() {
        Path file = file();
        for (String location : file == null
                ? names
                : List.of(Files.exists(file) ? file.toAbsolutePath().toString() : file.toString())) {
            MpiLibrary library = MpiLibrary.load(location);
            if (library != null) {
                return library;
            }
        }
        if (file != null) {
            throw new JcclException("the MPI library " + file
                    + (Files.isRegularFile(file)
                            ? " cannot be loaded; check what it needs with ldd"
                            : " is not a file; correct the library setting"));
        }
        throw new JcclException(
                "no MPI library found: looked for " + String.join(", ", names) + " in " + folders
                        + " and on the system's library path. Install Open MPI or MPICH, or give the library's path in JCCL_LIBRARY");
    }
}
