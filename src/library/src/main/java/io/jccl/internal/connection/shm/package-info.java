/** Connections through shared memory, and the heap that they are cut from. */
package io.jccl.internal.connection.shm;
