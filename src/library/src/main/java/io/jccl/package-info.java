/** The entry points: {@link io.jccl.Jccl}, and {@code MpiJar} for programs that already use mpi.jar. */
package io.jccl;
