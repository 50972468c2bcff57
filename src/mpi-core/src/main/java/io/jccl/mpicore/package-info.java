/**
 * MPI's semantics over jccl's public API: datatypes, ops, groups, topologies, communicators, requests and errors. The two
 * packages named {@code mpi}, of {@code jccl-mpi} and {@code jccl-mpj}, are its dialects: they give it names, constants and an exception.
 *
 * <p>It is public only for them, and is no API for programs. A {@code …Backing} is what stands behind a dialect's object of that kind.
 */
@NullMarked
package io.jccl.mpicore;

import org.jspecify.annotations.NullMarked;
