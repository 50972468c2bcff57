/**
 * The types that programs use: communicators, views of memory, reductions, requests and failures. Start at
 * {@link io.jccl.api.Communicator}, which states the rules that all calls share. In the examples, {@code world} is a
 * communicator from {@link io.jccl.Jccl#init()}, and every rank runs the code.
 */
package io.jccl.api;
