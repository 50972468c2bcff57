/** MPI's side of {@code --compare}, through Open MPI's mpi.jar. A build without that jar leaves this package out. */
@NullMarked
package io.jccl.internal.bench.mpijar;

import org.jspecify.annotations.NullMarked;
