/** One communicator's queues under one lock, its requests, and its life cycle. */
package io.jccl.internal.engine;
