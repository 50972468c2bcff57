/** Locks, lists and waits that allocate nothing. */
package io.jccl.internal.concurrent;
