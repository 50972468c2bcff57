/** The transport over Open MPI's mpi.jar. */
package io.jccl.internal.transport.mpijar;
