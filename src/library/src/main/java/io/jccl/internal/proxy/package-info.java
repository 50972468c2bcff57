/** Progress: waiting for operations, the background thread, and the workers. */
package io.jccl.internal.proxy;
