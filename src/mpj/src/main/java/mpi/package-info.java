/**
 * The interface of mpiJava 1.2 and MPJ Express, over jccl. Programs that were written or compiled for those run on it unchanged.
 *
 * <p>A buffer is an array and an offset into it. The offset, and a datatype's displacements and bounds, count the array's elements.
 * Every call reports an error by throwing {@link mpi.MPIException}, which is unchecked.
 */
@NullMarked
package mpi;

import org.jspecify.annotations.NullMarked;
