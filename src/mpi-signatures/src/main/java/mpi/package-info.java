/**
 * The members of Open MPI's mpi.jar that the library calls, declared so that it compiles where that jar is not installed.
 *
 * <p>No field here may be a compile-time constant, or javac would copy its value into the library. {@code SignaturesTest}
 * checks each member against the real jar.
 */
package mpi;
