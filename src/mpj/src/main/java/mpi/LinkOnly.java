package mpi;

/**
 * The superclass of {@link MPI}. In the jar, {@code src/main/java25}'s version of it takes its place, and adds methods that
 * compiled programs link against but that Java source cannot declare beside those of {@code MPI}.
 */
class LinkOnly {
    LinkOnly() {}
}
