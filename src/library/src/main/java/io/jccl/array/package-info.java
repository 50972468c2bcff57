/**
 * Arrays that are spread over the ranks: their ghosts, their redistribution and their checkpoints.
 *
 * <p>Whatever takes a communicator here is collective, never meets the program's messages, and takes any span. In the
 * examples, {@code world} is a communicator from {@link io.jccl.Jccl#init()}, and every rank runs the code.
 */
package io.jccl.array;
