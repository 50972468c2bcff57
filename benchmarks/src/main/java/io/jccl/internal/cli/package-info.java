/** The part of the {@code jccl} command that is written in Java. */
package io.jccl.internal.cli;
