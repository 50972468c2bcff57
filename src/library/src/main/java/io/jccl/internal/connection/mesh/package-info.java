/** Connects the ranks of a communicator, by shared memory or over the transport. */
package io.jccl.internal.connection.mesh;
