/** The transport between threads of one JVM. */
package io.jccl.internal.transport.threads;
