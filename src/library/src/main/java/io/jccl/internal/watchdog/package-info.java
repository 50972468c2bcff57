/** Finds mismatches, stalls and peers that have left, by control messages between ranks. */
package io.jccl.internal.watchdog;
