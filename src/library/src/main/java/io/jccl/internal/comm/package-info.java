/** The {@code Communicator}: it passes calls on, and makes new communicators. */
package io.jccl.internal.comm;
