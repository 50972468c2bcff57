/** Starts and ends MPI, or ranks as threads, and makes the world communicator. */
package io.jccl.internal.bootstrap;
