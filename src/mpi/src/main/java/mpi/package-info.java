/**
 * The interface of Open MPI's mpi.jar, over jccl. Programs that were compiled against that jar run on this one unchanged.
 *
 * <p>It only translates: buffers and datatypes to spans, ops to jccl's, and exceptions to error classes. It uses nothing but
 * jccl's public API.
 */
@NullMarked
package mpi;

import org.jspecify.annotations.NullMarked;
