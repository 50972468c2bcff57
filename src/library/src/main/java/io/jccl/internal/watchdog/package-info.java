/** Finds mismatches, stalls, deadlocks and peers that have closed, by control messages between ranks. */
package io.jccl.internal.watchdog;
