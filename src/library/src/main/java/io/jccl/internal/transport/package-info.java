/** Send and receive as MPI has them. Only the packages below this one know MPI. */
package io.jccl.internal.transport;
