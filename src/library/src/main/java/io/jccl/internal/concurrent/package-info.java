/** Locks, lists and waits that allocate nothing, and the library's time constants. */
package io.jccl.internal.concurrent;
